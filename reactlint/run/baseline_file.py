"""Read and write one baseline file. docs/adoption.md describes the format."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.files import write_atomically
from reactlint.base.findings import shown_path

VERSION = 1

_SECONDS_TO_WAIT_FOR_LOCK = 30


class Entry(NamedTuple):
    """One accepted finding. It has no line number, so it survives edits around it."""

    function: str
    code: str
    digest: str


class Baseline:
    def __init__(self, path: str) -> None:
        self.path = path
        self._folder = os.path.dirname(path)
        self.entries: dict[str, Counter[Entry]] = {}
        self.needs: dict[tuple[str, Entry], list[str]] = {}
        """The packages that a file was linted with, for each finding that depends on them."""
        self.key_of = cache(self._key_of)
        self._read()

    def _key_of(self, source: str) -> str:
        """Return the path under which a source file is stored.

        Links are resolved, unless that leads further away from the baseline's folder.
        """
        real = shown_path(os.path.realpath(source), os.path.realpath(self._folder))
        return min(
            real, shown_path(source, self._folder), key=lambda key: key.split("/").count("..")
        )

    def source_of(self, key: str) -> str:
        return os.path.normpath(os.path.join(self._folder, key))

    def _read(self) -> None:
        self.entries, self.needs = {}, {}
        if not os.path.lexists(self.path):
            return
        try:
            with open(self.path, encoding="utf-8-sig") as file:
                document = json.load(file)
            version = document["version"]
            if type(version) is int and version > VERSION:
                raise ReactlintError(
                    f"{self.path}: this baseline has format version {version}, and this "
                    f"reactlint reads up to {VERSION}; upgrade reactlint"
                )
            if version != VERSION or not isinstance(document["findings"], list):
                raise ValueError("`version` or `findings` has a wrong value")
            for row in document["findings"]:
                texts = [row[key] for key in ("path", *Entry._fields)]
                count, needs = row["count"], row.get("needs", [])
                if (
                    type(needs) is not list
                    or not all(type(text) is str for text in (*texts, *needs))
                    or type(count) is not int
                    or count < 1
                ):
                    raise ValueError(f"a wrong value in {row}")
                key, entry = self.key_of(self.source_of(texts[0])), Entry(*texts[1:])
                # A git merge may keep both sides' lines for one entry.
                self.entries.setdefault(key, Counter())
                self.entries[key] |= Counter({entry: count})
                if needs:
                    self.needs[key, entry] = needs
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
            raise ReactlintError(
                f"{self.path}: cannot read the baseline: {cause}; "
                "repair it, restore it from version control, or delete it and write a new one"
            ) from error

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Reread the file before the block and write it afterwards.

        A lock is held meanwhile, so that no other run's entry is lost.
        """
        from filelock import SoftFileLock, Timeout

        lock = f"{os.path.realpath(self.path)}.lock"
        try:
            with SoftFileLock(lock, timeout=_SECONDS_TO_WAIT_FOR_LOCK):
                self._read()
                yield
                write_atomically(self.path, self._text().encode())
        except OSError as error:
            is_held = isinstance(error, Timeout)
            cause = f"if no other run is writing it, delete {lock}" if is_held else error.strerror
            raise ReactlintError(f"{self.path}: cannot write the baseline: {cause}") from error

    def _text(self) -> str:
        rows = [
            json.dumps(
                {"path": path, **entry._asdict(), "count": count}
                | ({"needs": needs} if (needs := self.needs.get((path, entry))) else {})
            )
            for path, entries in sorted(self.entries.items())
            for entry, count in sorted(entries.items())
        ]
        lines = ",".join(f"\n    {row}" for row in rows)
        return f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
