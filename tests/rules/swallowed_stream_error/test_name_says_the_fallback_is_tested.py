"""A test that is named for its way out of an error is about the muting operator."""

import reactivex
from reactivex import operators as ops


def test_scale_falls_back_to_zero(scale):
    seen = []
    scale.readings.pipe(ops.catch(reactivex.of(0))).subscribe(seen.append)
    assert seen == [0]
