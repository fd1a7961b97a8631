"""Where the value is out of sight, only the name says that `is_set` is an event's method."""


def test_uncalled_is_set_counts_only_on_a_name_that_says_event(rung_event, flags):
    assert rung_event.is_set  # expect: awaitable-as-condition
    assert flags.is_set
