"""A read that is stored, and used on both sides, is one read."""

from datetime import date


def test_one_read_on_both_sides_is_left_alone(codec):
    day = date.today()
    assert day == codec.parse(day.isoformat())


def test_stored_date_is_compared_with_the_products_own_read(diary):
    day = date.today()
    assert diary.add("tea").day == day  # expect: clock-read-twice
