"""The next check is that building the pipeline called nothing."""
from unittest.mock import Mock

import reactivex
from reactivex import operators as ops


def test_nothing_runs_before_subscription():
    work = Mock()
    source = reactivex.from_callable(work)
    source.pipe(ops.map(str))
    work.assert_not_called()
