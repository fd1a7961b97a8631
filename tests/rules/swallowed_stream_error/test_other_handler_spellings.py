import logging

import reactivex as rx
from reactivex import operators as ops


def test_logging_error_handler():
    def on_error(error):
        logging.error(error)
    seen = []
    rx.of(1).pipe(ops.map(str)).subscribe(seen.append, on_error)  # expect: swallowed-stream-error
    assert seen == ["1"]
