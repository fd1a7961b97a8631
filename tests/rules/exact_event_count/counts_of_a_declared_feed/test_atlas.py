
from reactlint.testing import should



async def test_counts_events(atlas):
    events = []
    atlas.changes().subscribe(events.append)
    await should(atlas.place("andes")).emit()
    assert len(events) == 1  # expect: exact-event-count


async def test_counts_at_least(atlas):
    events = []
    atlas.changes().subscribe(events.append)
    await should(atlas.place("andes")).emit()
    assert len(events) >= 1


async def test_counts_distinct_events(atlas):
    events = set()
    atlas.changes().subscribe(events.add)
    await should(atlas.place("andes")).emit()
    assert len(events) == 1
