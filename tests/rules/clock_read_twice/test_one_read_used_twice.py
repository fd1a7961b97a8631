"""A read that is stored, and used on both sides, is one read."""

from datetime import date


def test_day_survives_a_round_trip(codec):
    day = date.today()
    assert day == codec.parse(day.isoformat())


def test_day_is_stored(diary):
    day = date.today()
    assert diary.add("tea").day == day  # expect: clock-read-twice
