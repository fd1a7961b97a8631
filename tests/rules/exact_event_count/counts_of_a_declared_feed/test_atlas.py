
from reactlint.testing import should
from unittest.mock import Mock
from reactivex import operators as ops



async def test_exact_length_of_a_declared_feed_is_reported(atlas):
    events = []
    atlas.changes().subscribe(events.append)
    await should(atlas.place("andes")).emit()
    assert len(events) == 1  # expect: exact-event-count


async def test_lower_bound_on_the_count_is_left_alone(atlas):
    events = []
    atlas.changes().subscribe(events.append)
    await should(atlas.place("andes")).emit()
    assert len(events) >= 1


async def test_count_of_a_set_of_events_is_left_alone(atlas):
    events = set()
    atlas.changes().subscribe(events.add)
    await should(atlas.place("andes")).emit()
    assert len(events) == 1


async def test_counts_calls_of_a_mock(atlas):
    listener = Mock()
    atlas.changes().subscribe(listener)
    await should(atlas.place("andes")).emit()
    listener.assert_called_once()  # expect: exact-event-count
    assert listener.call_count == 1  # expect: exact-event-count


async def test_count_after_distinct_is_left_alone(atlas):
    events = []
    atlas.changes().pipe(ops.distinct()).subscribe(events.append)
    await should(atlas.place("andes")).emit()
    assert len(events) == 1
