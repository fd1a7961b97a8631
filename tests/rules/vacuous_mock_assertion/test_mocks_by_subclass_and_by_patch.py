import shutil
from unittest.mock import MagicMock, patch


class Spy(MagicMock):
    awaited = False


class Bell:
    def ring(self): ...
    def called_with(self, tone): ...


def test_uncalled_assertion_on_a_mock_subclass_is_reported():
    Spy().assert_called_once  # expect: vacuous-mock-assertion


def test_members_that_really_exist_are_left_alone():
    assert Spy().awaited
    tower = MagicMock()
    tower.bell = Bell()
    assert tower.bell.called_with("c")


def test_method_of_a_patched_class():
    with patch("shutil.Error"):
        assert shutil.Error.add_note.called_with("x")  # expect: vacuous-mock-assertion


@patch.object(Bell, "ring")
def test_made_up_assertion_on_a_patched_method_is_reported(_):
    assert Bell().ring.called_once_with(1)  # expect: vacuous-mock-assertion


def test_patched_by_a_fixture(mocker, monkeypatch):
    mocker.patch("shutil.which")
    monkeypatch.setattr(shutil, "copy", MagicMock())
    assert shutil.which.called_with("saw")  # expect: vacuous-mock-assertion
    assert shutil.copy.not_called  # expect: vacuous-mock-assertion


def test_spy_of_another_library(agency):
    agency.spy_on(shutil.which)
    assert shutil.which.called_with("saw")
