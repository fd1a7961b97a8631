"""The files and folders that findings rest on, each read once and known by a digest."""

import hashlib
import os

from reactlint.source import UnreadableSource, read_bytes

_RELEVANT_SUFFIXES = (".py", ".pyi", ".toml", ".cfg", ".txt", ".in")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Inputs:
    """A key is the path of a file, or of a folder with a separator at its end."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}
        self._listings: dict[str, frozenset[str]] = {}
        self.changed_while_reading = False

    def read(self, path: str) -> bytes:
        """What cannot be read counts as empty."""
        try:
            data = read_bytes(path)
        except UnreadableSource:
            data = b""
        found = digest(data)
        self.changed_while_reading |= self._digests.setdefault(path, found) != found
        return data

    def listing(self, folder_key: str) -> frozenset[str]:
        """Python and project files, and subfolders with `/` appended."""
        if folder_key not in self._listings:
            try:
                with os.scandir(folder_key) as entries:
                    names = frozenset(filter(None, map(_relevant_name, entries)))
            except OSError:
                names = frozenset()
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
        now = Inputs()
        keys = [*self._digests, *self._listings]
        return all(now.digest_of(key) == self.digest_of(key) for key in keys)


def _relevant_name(entry: os.DirEntry[str]) -> str:
    if entry.name.startswith((".", "__pycache__")):
        return ""
    if entry.name.endswith(_RELEVANT_SUFFIXES):
        return entry.name
    return f"{entry.name}/" if os.path.isdir(entry) else ""
