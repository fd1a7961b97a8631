"""Reads the files and folders that findings depend on, and keeps a digest of each."""

import hashlib
import os
import time
from typing import NamedTuple

from reactlint.base.files import UnreadableSource, read_bytes

_SECONDS_TO_SETTLE = 3
_RELEVANT_SUFFIXES = (".py", ".pyi", ".toml", ".cfg", ".txt", ".in")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Dependency(NamedTuple):
    """Something that was read in order to lint a file."""

    path: str
    """A file, or a folder with a separator at its end."""
    content: str
    """The digest of its content when it was read."""
    question: str = ""
    """A question from `syntax/questions.py`. If it is empty, any change to the content counts."""
    argument: str = ""
    answer: str = ""


KnownAnswers = dict[tuple[str, str, str], str]
"""The answer for each content, question and argument. It holds for any file with that content."""


class Inputs:
    """The files and folders that have been read. A folder's key ends in a path separator."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}
        self._listings: dict[str, frozenset[str]] = {}
        self._stamps: dict[str, object] = {}
        self.problems: dict[str, str] = {}
        """Why a file or folder could not be read."""
        self.bytes_read = 0
        self._changed_while_reading = False

    def read(self, path: str) -> tuple[bytes, str]:
        """Return a file's bytes and their digest. What cannot be read counts as empty."""
        self._stamps.setdefault(path, _settled_stamp(path))
        try:
            data = read_bytes(path)
        except UnreadableSource as error:
            data, self.problems[path] = b"", str(error)
        self.bytes_read += len(data)
        found = self.problems.get(path) or digest(data)
        self._changed_while_reading |= self._digests.setdefault(path, found) != found
        return data, found

    def listing(self, folder_key: str) -> frozenset[str]:
        """Return a folder's Python and project files, and its subfolders with `/` appended."""
        if folder_key not in self._listings:
            self._stamps[folder_key] = _settled_stamp(folder_key)
            try:
                with os.scandir(folder_key) as entries:
                    names = frozenset(filter(None, map(_relevant_name, entries)))
            except OSError as error:
                names = frozenset()
                if not isinstance(error, FileNotFoundError | NotADirectoryError):
                    self.problems[folder_key] = f"cannot list the folder: {error.strerror}"
            self._listings[folder_key] = names
        return self._listings[folder_key]

    def digest_of(self, key: str) -> str:
        if key not in self._digests:
            if key.endswith(os.sep):
                self._digests[key] = digest(os.fsencode("\0".join(sorted(self.listing(key)))))
            else:
                self.read(key)
        return self._digests[key]

    def are_current(self) -> bool:
        """Return True if no input has changed. Only inputs that may have changed are read again."""
        now = Inputs()
        for key, stamp in list(self._stamps.items()):
            current = _settled_stamp(key)
            if (stamp is None or stamp != current) and now.digest_of(key) != self.digest_of(key):
                return False
            self._stamps[key] = current
        return not self._changed_while_reading


def _settled_stamp(path: str) -> object:
    """Return a path's times, size and inode, or None if they cannot be trusted.

    Just after a change, a second change could leave the same timestamps.
    """
    try:
        found = os.stat(path)
    except OSError:
        return None
    is_settled = time.time() - found.st_ctime > _SECONDS_TO_SETTLE
    return (
        (found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino) if is_settled else None
    )


def _relevant_name(entry: os.DirEntry[str]) -> str:
    if entry.name.startswith((".", "__pycache__")):
        return ""
    if entry.name.endswith(_RELEVANT_SUFFIXES):
        return entry.name
    return f"{entry.name}/" if os.path.isdir(entry) else ""
