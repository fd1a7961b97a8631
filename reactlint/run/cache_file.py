"""One file of the cache. Its entries rest on much the same inputs, so it names each only once."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from reactlint.base.files import write_atomically

DAMAGE = (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError)


class Entry(NamedTuple):
    seal: str
    inputs: list[str]
    checked: list[str]
    body: str


class CacheFile:
    """Of two runs that write it at once, the later wins; the other's entries are then misses."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._names: list[str] = []
        self._rows: dict[str, list[str]] = {}
        self._fresh: dict[str, Entry] = {}
        with suppress(*DAMAGE), open(path, "rb") as file:
            names, rows = json.load(file)
            self._names, self._rows = list(map(str, names)), dict(rows)

    def get(self, source: str) -> Entry | None:
        try:
            seal, inputs, checked, body = self._rows[source]
            return Entry(seal, self._unpack(inputs), self._unpack(checked), body)
        except DAMAGE:
            return None

    def put(self, source: str, entry: Entry) -> None:
        self._fresh[source] = entry

    def save(self) -> None:
        if not self._fresh:
            return
        kept = {it: self.get(it) for it in self._rows if os.path.exists(it)} | self._fresh
        places: dict[str, int] = {}

        def pack(names: Iterable[str]) -> str:
            return hex(sum(1 << places.setdefault(name, len(places)) for name in set(names)))

        rows = {
            source: [entry.seal, pack(entry.inputs), pack(entry.checked), entry.body]
            for source, entry in kept.items()
            if entry
        }
        folder = os.path.dirname(self._path)
        with suppress(OSError):
            ignore_file = os.path.join(folder, ".gitignore")
            if not os.path.exists(ignore_file):
                os.makedirs(folder, exist_ok=True)
                write_atomically(ignore_file, b"*\n", follow_symlinks=False)
            data = json.dumps([list(places), rows]).encode()
            write_atomically(self._path, data, follow_symlinks=False)

    def _unpack(self, packed: str) -> list[str]:
        bits = reversed(format(int(packed, 16), "b"))
        return sorted(self._names[place] for place, bit in enumerate(bits) if bit == "1")
