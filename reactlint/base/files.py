"""Reads and writes source files."""

import os
import re
import stat
import tokenize
from contextlib import suppress

MAX_FILE_BYTES = 10 * 2**20
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class UnreadableSource(Exception):
    """A file cannot be analysed. The message says why."""


def read_bytes(path: str) -> bytes:
    """Return a file's content, up to just past the size limit, or raise `UnreadableSource`."""
    try:
        found = os.stat(path)
        # A folder is let through, because `open` gives a clearer error for it.
        if not (stat.S_ISREG(found.st_mode) or stat.S_ISDIR(found.st_mode)):
            raise UnreadableSource("not a regular file")
        with open(path, "rb") as file:
            return file.read(MAX_FILE_BYTES + 1 if found.st_size > MAX_FILE_BYTES else -1)
    except OSError as error:
        raise UnreadableSource(f"cannot read the file: {error.strerror}") from error


def decode(data: bytes) -> tuple[str, str]:
    """Return a file's text with its original line ends, and the encoding that Python would use."""
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableSource(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    if b"\0" in data:
        raise UnreadableSource("the file holds null bytes: it is binary or UTF-16, not Python")
    try:
        encoding, _ = tokenize.detect_encoding(iter(data[:4096].splitlines(True)).__next__)
        return data.decode(encoding), encoding
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableSource(f"cannot decode the file: {error}") from error


def split_lines(text: str) -> list[str]:
    """Return the lines with their ends. Unlike in `str.splitlines`, a form feed ends no line."""
    return _LINE.findall(text)


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def stem_of(path: str) -> str:
    """Return a module's path without `.py` or `/__init__.py`."""
    return path.removesuffix(".py").removesuffix(".pyi").removesuffix(os.sep + "__init__")


def mirrored_path(mirror: str, path: str) -> str:
    """Return the place of an absolute path inside a folder that mirrors the whole file system."""
    return mirror + os.path.splitdrive(path)[1]


def write_atomically(path: str, data: bytes, *, follow_symlinks: bool = True) -> None:
    """Replace a file's content in one step, and keep its mode and owner."""
    target = os.path.realpath(path) if follow_symlinks else path
    draft = os.path.join(os.path.dirname(target), f".reactlint-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                old = os.stat(target)
                os.chmod(draft, stat.S_IMODE(old.st_mode))
                with suppress(PermissionError, AttributeError):
                    os.chown(draft, old.st_uid, old.st_gid)
            file.write(data)
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
