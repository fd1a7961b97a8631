"""The process around the command line."""

import os
import sys
from contextlib import suppress

from reactlint.base.tuning import relax_garbage_collector

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def run() -> None:
    relax_garbage_collector()
    try:
        from reactlint.cli import main

        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _BROKEN_PIPE
    with suppress(OSError):
        sys.stderr.flush()
    if sys.gettrace() or sys.getprofile():
        sys.exit(status)
    os._exit(status)  # Freeing every node one by one would take a tenth of the run.


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # `python -m` puts the working folder first; none of its code may run.
    run()
