"""A child process that leaves nothing running behind it."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

_SECONDS_TO_TIDY_UP = 2
_SECONDS_BETWEEN_LOOKS = 0.2
# It leads the process group, and ends it when its input closes: also if reactlint is killed.
_GUARD = "import os; os.read(0, 1); os.killpg(0, 9)"


class Child:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process, self._root = process, psutil.Process(process.pid)
        self._descendants: set[psutil.Process] = set()
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def status(self, seconds: float) -> int | None:
        """Its exit status, if it ends within that time."""
        if time.monotonic() > self._next_look:
            self._look_for_descendants()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode

    def _look_for_descendants(self) -> None:
        """Those that leave the group can be traced only while their parents live."""
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        with suppress(psutil.Error):
            self._descendants.update(self._root.children(recursive=True))

    def end(self) -> None:
        """An interrupt comes first, so that fixtures can stop what they have started."""
        try:
            self._look_for_descendants()
            if self.status(0) is None and os.name == "posix":
                self._process.send_signal(signal.SIGINT)
                self.status(_SECONDS_TO_TIDY_UP)
        finally:
            self._look_for_descendants()
            for process in (self._root, *self._descendants):
                with suppress(psutil.Error):
                    process.kill()
            self._process.wait()


@contextmanager
def started(command: list[str], folder: str, output: Path) -> Iterator[Child]:
    """The program's folder comes first on the path, as in an activated environment."""
    path = os.pathsep.join([os.path.dirname(command[0]), *os.get_exec_path()])
    with ExitStack() as stack:
        group = None
        if os.name == "posix":
            guard = [sys.executable, "-I", "-S", "-c", _GUARD]
            leader = subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0)
            group = stack.enter_context(leader).pid
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=stack.enter_context(output.open("wb")),
            stderr=subprocess.STDOUT,
            process_group=group,
        )
        child = Child(process)
        stack.callback(child.end)
        yield child
