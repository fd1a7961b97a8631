"""Only a mock has an attribute that speaks of being called once."""


def test_called_once_on_an_unknown_object_is_reported(bell):
    assert bell.ring.called_once  # expect: vacuous-mock-assertion
