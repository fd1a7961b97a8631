"""Where the value is out of sight, only the name says that `is_set` is an event's method."""


def test_bell_rang(rung_event, flags):
    assert rung_event.is_set  # expect: awaitable-as-condition
    assert flags.is_set
