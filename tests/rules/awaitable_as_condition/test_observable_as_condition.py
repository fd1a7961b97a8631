
import pytest
import reactivex as rx
from reactivex import operators as ops


def test_observable_is_always_true_unless_it_is_run():
    assert rx.of(1).pipe(ops.is_empty())  # expect: awaitable-as-condition
    assert rx.of(1).pipe(ops.is_empty()).run() is False
    with pytest.raises(ValueError):
        rx.range(-1).pipe(ops.take(-1))
