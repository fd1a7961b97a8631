"""The parent of each pytest process. It ends every process that the tests leave behind.

It is a program of its own, so that it also does so if reactlint is killed. It takes commands on
standard input, one byte each, and prints pytest's exit status when nothing is left running.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

# Importing psutil would delay every start of pytest, and most runs leave nothing to end.
if TYPE_CHECKING:
    import psutil

INTERRUPT, KILL = b"i", b"k"
"""Any other byte is passed on to the probe."""

_PR_SET_CHILD_SUBREAPER = 36
_MARKER = "REACTLINT_KEEPER"
_SECONDS_TO_TERMINATE = 2


def main(teardown_limit: float, command: list[str]) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            # Unlike SIG_IGN, a handler is not inherited by pytest.
            signal.signal(getattr(signal, name), lambda *_: None)
    # On Linux, a process whose parent dies becomes a child of this one, however it has detached.
    adopts = sys.platform == "linux" and ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1) == 0
    marker = "" if adopts else os.urandom(16).hex()
    pytest = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=sys.stderr,
        bufsize=0,
        env={**os.environ, _MARKER: marker} if marker else None,
        process_group=0 if os.name == "posix" else None,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    threading.Thread(target=_obey, args=(pytest, teardown_limit), daemon=True).start()
    status = _wait_for(pytest)
    if not adopts or _has_children():
        _end_leftovers(marker)
    with suppress(OSError):
        os.write(sys.stdout.fileno(), str(status).encode())


def _obey(pytest: subprocess.Popen[bytes], teardown_limit: float) -> None:
    assert pytest.stdin
    while (command := os.read(0, 1)) not in (KILL, b""):
        if command == INTERRUPT:
            _interrupt(pytest)
        else:
            with suppress(OSError):
                pytest.stdin.write(command)
    if command != KILL:  # reactlint is gone, and the fixtures still need their teardown.
        _interrupt(pytest)
        pytest.stdin.close()
        time.sleep(teardown_limit)
    import psutil

    for child in psutil.Process().children():
        with suppress(psutil.Error):
            child.kill()


def _interrupt(pytest: subprocess.Popen[bytes]) -> None:
    """Signal the whole group, because the interpreter may be a script that starts Python."""
    with suppress(OSError):
        if sys.platform == "win32":
            pytest.send_signal(signal.CTRL_BREAK_EVENT)
        elif pytest.returncode is None:
            os.killpg(pytest.pid, signal.SIGURG)


def _wait_for(pytest: subprocess.Popen[bytes]) -> int:
    """Return pytest's exit status. Adopted processes are reaped meanwhile, as init would do."""
    if sys.platform == "win32":
        return pytest.wait()
    while True:
        pid, status = os.wait()
        if pid == pytest.pid:
            pytest.returncode = os.waitstatus_to_exitcode(status)
            return pytest.returncode


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def _end_leftovers(marker: str) -> None:
    """Ask the remaining processes to end, and then kill them and any that they start."""
    import psutil

    end = psutil.Process.terminate
    of_other_users: set[psutil.Process] = set()
    while leftovers := _leftovers(marker) - of_other_users:
        for process in leftovers:
            try:
                end(process)
            except psutil.AccessDenied:
                of_other_users.add(process)
            except psutil.NoSuchProcess:
                pass
        psutil.wait_procs(leftovers, _SECONDS_TO_TERMINATE)
        end = psutil.Process.kill


def _leftovers(marker: str) -> "set[psutil.Process]":
    """Return the descendants. Where orphans are not adopted, their environment marks them."""
    import psutil

    found = set(psutil.Process().children(recursive=True))
    for process in psutil.process_iter() if marker else ():
        with suppress(psutil.Error):
            if process.environ().get(_MARKER) == marker:
                found.add(process)
    return found


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2:])
