"""The program's entry point: set up the process, run the command line, and exit."""

import os
import sys
from contextlib import suppress

from reactlint.base.tuning import relax_garbage_collector

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def run() -> None:
    relax_garbage_collector()
    _replace_closed_streams()
    try:
        from reactlint.cli import main

        status = main(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _BROKEN_PIPE
    except OSError:
        status = 2  # Standard error cannot be written, so there is no way to say why.
    with suppress(OSError):
        sys.stderr.flush()
    if sys.gettrace() or sys.getprofile():
        sys.exit(status)
    os._exit(status)  # Freeing every node one by one would take a tenth of the run.


def _replace_closed_streams() -> None:
    """Replace each closed standard stream, which Python sets to None, with the null device.

    Input and output are opened in the wrong mode, so that using them raises an ordinary OSError.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY))
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # `python -m` puts the working folder first; none of its code may run.
    run()
