
from reactivex import operators as ops
from reactivex.testing import TestScheduler


def test_virtual_time_is_no_bridge():
    scheduler = TestScheduler()
    source = scheduler.create_hot_observable()
    results = scheduler.start(lambda: source.pipe(ops.first()))
    assert results.messages
