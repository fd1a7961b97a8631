"""Tell reactlint what happens, a line at a time, so that a crash loses nothing."""

from __future__ import annotations

import json
import os
import time


class Events:
    def __init__(self, path: str) -> None:
        # Held by the instance, where no test's mock or frozen clock replaces them.
        self._write, self._encode, self.now = os.write, json.JSONEncoder().encode, time.perf_counter
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND)

    def send(self, kind: str, **fields: object) -> None:
        line = self._encode({"kind": kind, "at": self.now(), **fields}) + "\n"
        self._write(self._file, line.encode())
