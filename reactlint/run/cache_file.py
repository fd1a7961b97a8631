"""Reads and writes one project's cache file, which lists each shared dependency only once."""

import json
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import NamedTuple

from reactlint.base.files import write_atomically
from reactlint.base.inputs import Dependency, digest
from reactlint.base.numbering import Numbering, numbers_in

DAMAGE = (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error)


class Entry(NamedTuple):
    key: str
    dependencies: str
    """The bits of `CacheFile.dependencies`, compressed."""
    body: str


class CacheFile:
    """The cache entries of one project.

    `renew` returns a dependency updated for the current files, or None if it no longer holds. A
    file that was written by another `version` of reactlint counts as empty. If two runs write the
    file at once, the later one wins, and the other's entries become misses.
    """

    def __init__(
        self, path: str, version: str, renew: Callable[[Dependency], Dependency | None]
    ) -> None:
        self._path, self._version, self._renew = path, version.encode(), renew
        self.dependencies = Numbering[Dependency]()
        self._entries: dict[str, Entry] = {}
        self._checked = self._outdated = 0
        self._has_changed = False
        with suppress(*DAMAGE), open(path, "rb") as file:
            checksum, data = file.readline(), file.read()
            if checksum == self._checksum(data):
                dependencies, entries = json.loads(data)
                self.dependencies = Numbering(map(Dependency._make, dependencies))
                self._entries = {source: Entry(*entry) for source, entry in entries.items()}

    def get(self, source: str, key: str) -> str | None:
        """Return the body of a source's entry, if it has this key and its dependencies hold."""
        entry = self._entries.get(source)
        if entry is None or entry.key != key:
            return None
        bits = _decompress(entry.dependencies)
        for number in numbers_in(bits & ~self._checked):
            self._check(number)
        self._checked |= bits
        return None if bits & self._outdated else entry.body

    def dependencies_of(self, source: str) -> list[Dependency]:
        return self.dependencies.unpack(_decompress(self._entries[source].dependencies))

    def put(self, source: str, key: str, dependencies: Iterable[Dependency], body: str) -> None:
        self._entries[source] = Entry(key, _compress(self.dependencies.pack(dependencies)), body)
        self._has_changed = True

    def save(self) -> None:
        if not self._has_changed:
            return
        with suppress(*DAMAGE):
            self._drop_unused()
            folder = os.path.dirname(self._path)
            ignore_file = os.path.join(folder, ".gitignore")
            if not os.path.exists(ignore_file):
                os.makedirs(folder, exist_ok=True)
                write_atomically(ignore_file, b"*\n", follow_symlinks=False)
            data = json.dumps([self.dependencies.items, self._entries]).encode()
            write_atomically(self._path, self._checksum(data) + data, follow_symlinks=False)

    def _check(self, number: int) -> None:
        old = self.dependencies.items[number]
        new = self._renew(old)
        if new is None:
            self._outdated |= 1 << number
        elif new is not old:
            self.dependencies.replace(number, new)
            self._has_changed = True

    def _drop_unused(self) -> None:
        """Drop the entries of deleted files, and the unused dependencies once they are many."""
        entries = {
            source: entry for source, entry in self._entries.items() if os.path.exists(source)
        }
        bits = {source: _decompress(entry.dependencies) for source, entry in entries.items()}
        old, self._entries = self.dependencies, entries
        if reduce(or_, bits.values(), 0).bit_count() * 2 < len(old.items):
            self.dependencies, self._checked, self._outdated = Numbering(), 0, 0
            for source, entry in entries.items():
                self.put(source, entry.key, old.unpack(bits[source]), entry.body)

    def _checksum(self, data: bytes) -> bytes:
        return f"{digest(self._version + data)}\n".encode()


def _compress(bits: int) -> str:
    return b64encode(zlib.compress(bits.to_bytes(bits.bit_length() // 8 + 1), 1)).decode()


def _decompress(text: str) -> int:
    return int.from_bytes(zlib.decompress(b64decode(text)))
