"""The next check is that building the observable called nothing."""
from unittest.mock import Mock

import reactivex


def test_defer_is_lazy():
    started = []
    reactivex.defer(lambda _: started.append(1) or reactivex.of(1))
    assert not started


def test_from_callable_is_lazy():
    work = Mock()
    reactivex.from_callable(work)
    work.assert_not_called()
