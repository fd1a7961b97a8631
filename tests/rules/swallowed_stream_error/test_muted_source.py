
import reactivex
from reactivex import operators as ops


def test_muted_source(tides):
    heights = []
    tides.pipe(ops.catch(reactivex.empty())).subscribe(heights.append)  # expect: swallowed-stream-error
    assert heights == []


def test_catch_falls_back():
    heights = []
    reactivex.throw(OSError()).pipe(ops.catch(reactivex.just(0))).subscribe(heights.append)
    assert heights == [0]
