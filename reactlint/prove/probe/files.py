"""Notice when a set-up moves or overwrites a file that only its teardown would restore."""

from __future__ import annotations

import os
import sys
import tempfile
from typing import Any


class FileWatch:
    def __init__(self) -> None:
        self._working_folder = os.path.join(os.getcwd(), "")
        self._temporary_folder = os.path.join(os.path.realpath(tempfile.gettempdir()), "")
        self._has_hook = False
        self._depth = 0
        self.changed: list[str] = []
        """The files that were moved or overwritten while it was watching."""

    def start(self) -> int:
        """Start watching, and return the position in `changed` at which new files will appear."""
        if not self._has_hook:  # An audit hook slows Python a little, and cannot be removed.
            self._has_hook = True
            sys.addaudithook(self._on_audit_event)
        self._depth += 1
        return len(self.changed)

    def stop(self) -> None:
        self._depth -= 1

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._depth and (event == "os.rename" or (event == "open" and _truncates(arguments))):
            depth, self._depth = self._depth, 0
            try:
                self._note(arguments[0])
            except Exception:  # The path is a descriptor, or a test has mocked the file system.
                pass
            finally:
                self._depth = depth

    def _note(self, given: Any) -> None:
        path = os.path.realpath(os.fsdecode(given))
        is_temporary = path.startswith(self._temporary_folder)
        is_kept = path.startswith(self._working_folder) or not is_temporary
        if is_kept and (os.path.isfile(path) or os.path.isdir(path)) and "__pycache__" not in path:
            self.changed.append(path)


def _truncates(arguments: tuple[Any, ...]) -> bool:
    return isinstance(arguments[2], int) and bool(arguments[2] & os.O_TRUNC)
