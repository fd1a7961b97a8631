import pytest


def test_the_type_is_repeated(safe):
    with pytest.raises(PermissionError) as caught:
        safe.open("0000")
        assert caught.type is PermissionError  # expect: misplaced-raises
        assert caught.errisinstance(PermissionError)
        assert isinstance(caught.value, PermissionError)


def test_assertion_on_the_error_inside_raises_never_runs(safe):
    with pytest.raises(OSError) as caught:
        safe.open("0000")
        assert isinstance(caught.value, PermissionError)  # expect: misplaced-raises


def test_the_message_is_repeated(safe):
    with pytest.raises(OSError, match="wrong code, 2 tries left") as caught:
        safe.open("0000")
        assert "wrong code" in str(caught.value)  # expect: misplaced-raises


def test_the_log_is_another_matter(safe, caplog):
    with pytest.raises(OSError, match="wrong code"):
        safe.open("0000")
        assert "wrong code" in caplog.text  # expect: misplaced-raises


class Script:
    def add(self, step): ...

    def __bool__(self):
        return self.play()


def test_its_truth_is_what_raises():
    script = Script()
    with pytest.raises(ValueError):
        script.add("jump")
        assert script
