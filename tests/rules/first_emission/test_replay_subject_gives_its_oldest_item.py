
from reactivex import operators as ops
from reactivex.subject import ReplaySubject


async def test_replay_gives_the_oldest(ferry):
    positions = ReplaySubject()
    ferry.track(positions)
    await ferry.sail()
    position = await positions.pipe(ops.take(1))  # expect: first-emission
    assert position == 3
