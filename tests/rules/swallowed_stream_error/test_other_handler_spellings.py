import logging

import reactivex as rx
from reactivex import operators as ops


def test_on_error_that_only_logs_is_reported():
    def on_error(error):
        logging.error(error)
    seen = []
    rx.of(1).pipe(ops.map(str)).subscribe(seen.append, on_error)  # expect: swallowed-stream-error
    assert seen == ["1"]
