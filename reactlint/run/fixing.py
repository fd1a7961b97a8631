"""Apply fixes, keeping every byte that they do not change."""

import difflib
import os
from collections.abc import Callable, Iterable
from itertools import accumulate

import libcst as cst

from reactlint.base.files import UnreadableSource, decode, read_bytes, split_lines, write_atomically
from reactlint.base.findings import Edit, FileResult, Finding, shown_path, unreadable_file
from reactlint.config.settings import Options
from reactlint.engine.linter import Engine, room_to_recurse
from reactlint.syntax.mask import mask
from reactlint.syntax.parse import PARSER_ERRORS, chain_is_too_long

Reported = Callable[[FileResult], list[Finding]]

_MAX_PASSES = 10


class _Refused(Exception):
    """The message says why a file is left as it is."""


def is_applicable(finding: Finding, options: Options) -> bool:
    return finding.fix is not None and (finding.fix.safe or options.unsafe_fixes)


def fix_file(engine: Engine, path: str, reported: Reported) -> tuple[FileResult, int, bytes]:
    """The findings that remain, how many were fixed, and the diff. `--diff` writes nothing."""
    try:
        before = read_bytes(path)
        result, after, count = fix_source(engine, path, before, reported)
        if engine.options.diff or after == before:
            return result, count, unified_diff(path, before, after)
        try:
            if read_bytes(path) != before:
                raise _Refused("it changed while it was being fixed")
            if not os.access(path, os.W_OK):
                raise _Refused("it is read-only")
            write_atomically(path, after)
        except (_Refused, OSError) as error:
            return _refused(engine.lint_bytes(path, read_bytes(path)), error), 0, b""
    except UnreadableSource as error:
        return unreadable_file(path, str(error)), 0, b""
    return result, count, b""


def fix_source(
    engine: Engine, path: str, data: bytes, reported: Reported
) -> tuple[FileResult, bytes, int]:
    """One fix can make room for another, so this repeats until none is left."""
    first = result = engine.lint_bytes(path, data)
    fixed, count = data, 0
    try:
        for _ in range(_MAX_PASSES):
            wanted = [
                it.fix.edits
                for it in reported(result)
                if it.fix and is_applicable(it, engine.options)
            ]
            if not wanted or not result.checked:
                break
            text, encoding = decode(fixed)
            if text.encode(encoding) != fixed:
                raise _Refused(f"{encoding} does not give its bytes back")
            text, applied = apply_edits(text, wanted)
            fixed, count = text.encode(encoding), count + applied
            result = engine.lint_bytes(path, fixed)
        if count and not (result.checked and _parses(decode(fixed)[0])):
            raise _Refused("the result would not parse")
    except (_Refused, UnicodeError) as error:
        return _refused(first, error), data, 0
    return result, fixed, count


def _refused(result: FileResult, cause: Exception) -> FileResult:
    return result._replace(errors=(*result.errors, f"not fixed, as {cause}"))


def _parses(text: str) -> bool:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        with room_to_recurse():
            return not chain_is_too_long(mask(text)[0]) and bool(cst.parse_module(text))
    except PARSER_ERRORS:
        return False


def apply_edits(text: str, fixes: Iterable[tuple[Edit, ...]]) -> tuple[str, int]:
    """A fix that collides with an earlier one is left for the next pass."""
    lines = [*split_lines(text), ""]
    starts = [0, *accumulate(map(len, lines))]
    ends = [line[len(line.rstrip("\r\n")) :] for line in lines]
    usual_end = next(filter(None, ends), "\n")
    accepted: dict[int, set[tuple[int, int, str]]] = {}
    applied = 0
    for edits in fixes:
        changes = {
            (
                starts[at.line - 1] + at.column - 1,
                starts[at.end_line - 1] + at.end_column - 1,
                new.replace("\n", ends[at.line - 1] or usual_end),
            ): range(at.line, at.end_line + 1)
            for at, new in edits
        }
        near = ((it, accepted.get(line, ())) for it, touched in changes.items() for line in touched)
        if not any(a != b and a[0] <= b[1] and b[0] <= a[1] for a, others in near for b in others):
            applied += 1
            for change, touched in changes.items():
                for line in touched:
                    accepted.setdefault(line, set()).add(change)
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(set().union(*accepted.values())):
        pieces += (text[done:start], new)
        done = end
    return "".join([*pieces, text[done:]]), applied


def unified_diff(path: str, before: bytes, after: bytes) -> bytes:
    name = os.fsencode(shown_path(path))
    sides = (before.splitlines(keepends=True), after.splitlines(keepends=True))
    lines = difflib.diff_bytes(difflib.unified_diff, *sides, b"a/" + name, b"b/" + name)
    unfinished = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith((b"\n", b"\r")) else line + unfinished for line in lines)
