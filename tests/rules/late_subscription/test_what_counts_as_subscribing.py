import asyncio

from reactivex import operators as ops
from reactivex.subject import Subject

from reactlint.testing import should


async def test_pipeline_is_no_subscription():
    bell = Subject()
    rung = asyncio.ensure_future(bell.pipe(ops.take(2)))
    bell.on_next(1)  # expect: late-subscription
    await asyncio.wait_for(rung, 5)


def test_asserting_that_the_early_item_is_lost_is_left_alone():
    bell, heard = Subject(), []
    bell.on_next("early")
    bell.subscribe(heard.append)
    bell.on_next("late")
    assert heard == ["late"]


async def test_subject_is_handed_over(harbour):
    bell = Subject()
    harbour.listen(bell)
    bell.on_next(1)
    await should(bell).complete()


def test_subject_of_another_object(harbour):
    heard = []
    harbour.bell.on_next("ding")
    harbour.bell.subscribe(heard.append)
    assert heard == ["ding"]


def test_subscriber_in_an_inner_function(harbour):
    bell, heard = Subject(), []

    def listen():
        bell.subscribe(heard.append)

    harbour.on_open(listen)
    bell.on_next("ding")
    assert heard == ["ding"]
