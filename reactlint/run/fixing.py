"""Apply fixes, keeping every byte that they do not change."""

import difflib
import os
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate

import libcst as cst

from reactlint.authoring.orphans import orphaned_import
from reactlint.authoring.rule import Change
from reactlint.base.files import UnreadableSource, decode, read_bytes, split_lines, write_atomically
from reactlint.base.findings import Edit, FileResult, Finding, shown_path, unreadable_file
from reactlint.config.project import Project
from reactlint.engine.linter import Engine, room_to_recurse
from reactlint.engine.spans import region_of
from reactlint.syntax.mask import mask
from reactlint.syntax.outline import read_module
from reactlint.syntax.parse import PARSER_ERRORS, chain_is_too_long

Reported = Callable[[FileResult], list[Finding]]

_MAX_PASSES = 10


class _Refused(Exception):
    """The message says why a file is left as it is."""


def fix_file(engine: Engine, path: str, reported: Reported) -> tuple[FileResult, int, bytes]:
    """Fix a file, and return the remaining findings, the number fixed and the diff.

    With `--diff`, nothing is written.
    """
    try:
        before = read_bytes(path)
        result, after, count = fix_source(engine, path, before, reported)
        if engine.options.diff or after == before:
            return result, count, unified_diff(path, before, after)
        if cause := try_to_write(path, before, after):
            return _with_refusal(engine.lint_bytes(path, read_bytes(path)), cause), 0, b""
    except UnreadableSource as error:
        return unreadable_file(path, str(error)), 0, b""
    return result, count, b""


def try_to_write(path: str, before: bytes, after: bytes) -> str:
    """Write the file and return "", or return the reason why it was left as it is."""
    try:
        if read_bytes(path) != before:
            return "it changed while it was being fixed"
        if not os.access(path, os.W_OK):
            return "it is read-only"
        write_atomically(path, after)
    except OSError as error:
        return f"writing failed: {error.strerror}"
    return ""


def fix_source(
    engine: Engine, path: str, data: bytes, reported: Reported
) -> tuple[FileResult, bytes, int]:
    """Return the remaining findings, the fixed bytes and the number of fixes."""
    try:
        text, encoding = decode(data)
    except UnreadableSource as error:
        return unreadable_file(path, str(error)), data, 0
    result, fixed, count = fix_text(engine, path, text, reported)
    try:
        if count and text.encode(encoding) != data:
            raise _Refused(f"saving it as {encoding} would change other bytes")
        return result, fixed.encode(encoding) if count else data, count
    except (_Refused, UnicodeError) as error:
        return _with_refusal(engine.lint_text(path, text), error), data, 0


def fix_text(
    engine: Engine, path: str, text: str, reported: Reported
) -> tuple[FileResult, str, int]:
    """Return the remaining findings, the fixed text and the number of fixes.

    One fix can make room for another, so fixing repeats until none is left.
    """
    first = result = engine.lint_text(path, text)
    fixed, count = text, 0
    for _ in range(_MAX_PASSES):
        fixable = (
            finding
            for finding in reported(result)
            if finding.is_fixable(engine.options.unsafe_fixes)
        )
        if not (wanted := [finding.fix.edits for finding in fixable if finding.fix]):
            break
        fixed, applied = apply_edits(fixed, wanted)
        count += applied
        result = engine.lint_text(path, fixed)
    if count and _is_broken_by_fixes(engine, path, text, fixed):
        return _with_refusal(first, "the result would not parse"), text, 0
    if count and (tidy := _without_orphaned_imports(engine, path, text, fixed)) != fixed:
        fixed, result = tidy, engine.lint_text(path, tidy)
    return result, fixed, count


def _without_orphaned_imports(engine: Engine, path: str, before: str, after: str) -> str:
    """Return the fixed text without the imports that the fixes left unused.

    No single fix can remove one, because several fixes may share an import.
    """
    project = Project(engine.layouts.of(path))
    if not project.layout.is_test_file(path):
        return after  # Other modules may import names from this one.
    byte_order_mark = "\ufeff" if after.startswith("\ufeff") else ""
    with room_to_recurse():
        old = read_module(path, before.removeprefix(byte_order_mark), project)
        after = after.removeprefix(byte_order_mark)
        while removal := orphaned_import(old, new := read_module(path, after, project)):
            start, end, text = removal
            after, _ = apply_edits(after, [(Edit(region_of(new, start, end), text),)])
    return byte_order_mark + after


def _with_refusal(result: FileResult, cause: object) -> FileResult:
    return result._replace(errors=(*result.errors, f"not fixed, as {cause}"))


def _is_broken_by_fixes(engine: Engine, path: str, before: str, after: str) -> bool:
    """Return True if the fixes made the file, or any further statement in it, unparsable."""
    if _parses(after):
        return False
    if _parses(before):
        return True
    no_rules = engine.options._replace(select=(), extend_select=(), screen=False)
    parser = Engine(no_rules, engine.layouts)
    old, new = (Counter(parser.lint_text(path, text).unread) for text in (before, after))
    return not new <= old


def _parses(text: str) -> bool:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        with room_to_recurse():
            return not chain_is_too_long(mask(text)[0]) and bool(cst.parse_module(text))
    except PARSER_ERRORS:
        return False


def apply_edits(text: str, fixes: Iterable[tuple[Edit, ...]]) -> tuple[str, int]:
    """Return the edited text and the number of fixes applied.

    A fix that overlaps an earlier one is left for the next pass.
    """
    lines = [*split_lines(text), ""]
    starts = [0, *accumulate(map(len, lines))]
    ends = [line[len(line.rstrip("\r\n")) :] for line in lines]
    usual_end = next(filter(None, ends), "\n")
    accepted: dict[int, set[Change]] = {}
    applied = 0
    for edits in fixes:
        changes = {
            (
                starts[region.line - 1] + region.column - 1,
                starts[region.end_line - 1] + region.end_column - 1,
                new.replace("\n", ends[region.line - 1] or usual_end),
            ): range(region.line, region.end_line + 1)
            for region, new in edits
        }
        if not any(
            _collide(change, other)
            for change, touched in changes.items()
            for line in touched
            for other in accepted.get(line, ())
        ):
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


def _collide(one: Change, other: Change) -> bool:
    """Return True if two different changes overlap or touch."""
    return one != other and one[0] <= other[1] and other[0] <= one[1]


def unified_diff(path: str, before: bytes, after: bytes) -> bytes:
    name = os.fsencode(shown_path(path))
    sides = (before.splitlines(keepends=True), after.splitlines(keepends=True))
    lines = difflib.diff_bytes(difflib.unified_diff, *sides, b"a/" + name, b"b/" + name)
    unfinished = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith((b"\n", b"\r")) else line + unfinished for line in lines)
