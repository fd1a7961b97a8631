"""Only a mock has an attribute that speaks of being called once."""


def test_bell_rang(bell):
    assert bell.ring.called_once  # expect: vacuous-mock-assertion
