
from reactivex import operators as ops
from reactivex.subject import BehaviorSubject

from reactlint.testing import should


async def test_first_item_after_a_background_stimulus_may_be_stale(harbour):
    depth = BehaviorSubject(3)
    harbour.dredge_soon(depth)
    assert await depth.pipe(ops.first()) == 5  # expect: first-emission


async def test_initial_value_with_no_stimulus_is_left_alone():
    depth = BehaviorSubject(3)
    assert await should(depth).emit() == 3


async def test_value_pushed_synchronously_is_left_alone():
    depth = BehaviorSubject(3)
    depth.on_next(5)
    assert await should(depth).emit() == 5


def test_only_item_is_the_initial_value(thermostat):
    degrees, seen = BehaviorSubject(18), []
    thermostat.connect(degrees)
    degrees.pipe(ops.take(1)).subscribe(seen.append)
    assert seen == [18]
