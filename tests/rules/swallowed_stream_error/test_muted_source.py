
import reactivex
from reactivex import operators as ops


def test_source_replaced_by_empty_on_error_is_reported(tides):
    heights = []
    tides.pipe(ops.catch(reactivex.empty())).subscribe(heights.append)  # expect: swallowed-stream-error
    assert heights == []


def test_catch_falls_back_from_an_injected_error():
    heights = []
    reactivex.throw(OSError()).pipe(ops.catch(reactivex.just(0))).subscribe(heights.append)
    assert heights == [0]
