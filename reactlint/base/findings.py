"""Defines the results of a run. They are plain data, so that they can be pickled and cached."""

import os
from typing import Any, Literal, NamedTuple

from reactlint.base.inputs import Dependency

Severity = Literal["error", "warning"]
UNREADABLE = "RL900"


class Region(NamedTuple):
    """A range of text. Lines and columns count from 1, and the end is exclusive.

    Columns count code points.
    """

    line: int
    column: int
    end_line: int
    end_column: int


class Span(NamedTuple):
    path: str
    region: Region
    label: str
    source_line: str


class Edit(NamedTuple):
    region: Region
    text: str


class Fix(NamedTuple):
    title: str
    safe: bool
    edits: tuple[Edit, ...]


class Finding(NamedTuple):
    code: str
    name: str
    severity: Severity
    message: str
    help: str
    span: Span
    related: tuple[Span, ...] = ()
    fix: Fix | None = None
    function: str = ""
    """The enclosing function's dotted name, empty at module level."""
    function_lines: tuple[int, int] = (1, 1)
    digest: str = ""
    """A digest of the flagged code that ignores its formatting."""
    statement_line: int = 1
    seconds: float = 0
    """How long the flagged sleep lasts, where that is known."""
    is_test: bool = False
    """This is True if `function` is a test."""
    needs_wait_helpers: bool = False
    """This is True if there is no fix only because the project lacks the wait helpers."""
    test: str = ""
    """The node id of the test in which `prove` made this finding."""
    margin: float | None = None
    """The shortest delay, in seconds, that made a flaky test fail."""
    replay: str = ""
    """A command that reproduces the failure of a flaky test."""

    @property
    def path(self) -> str:
        return self.span.path

    @property
    def line(self) -> int:
        return self.span.region.line

    @property
    def column(self) -> int:
        return self.span.region.column

    def is_fixable(self, unsafe_fixes: bool) -> bool:
        return self.fix is not None and (self.fix.safe or unsafe_fixes)

    @classmethod
    def from_json(cls, row: list[Any]) -> "Finding":
        """Return the finding that `json.dumps` turned into nested lists."""
        raw: Any = cls(*row)
        spans = [Span(path, Region(*at), *rest) for path, at, *rest in (raw.span, *raw.related)]
        fix = None
        if raw.fix:
            title, safe, edits = raw.fix
            fix = Fix(title, safe, tuple(Edit(Region(*at), text) for at, text in edits))
        return cls(*row)._replace(
            span=spans[0],
            related=tuple(spans[1:]),
            fix=fix,
            function_lines=tuple(raw.function_lines),
        )


class FileResult(NamedTuple):
    path: str
    findings: tuple[Finding, ...] = ()
    errors: tuple[str, ...] = ()
    """Internal failures, such as a rule that raised."""
    checked: frozenset[str] = frozenset()
    """The rules that saw all of the file, apart from what is `unread`."""
    notes: tuple[str, ...] = ()
    """Problems that may have hidden a finding, such as an import that could not be read."""
    limits: tuple[str, ...] = ()
    """The limits that the analysis of this file reached."""
    unread: tuple[str, ...] = ()
    """For each statement that did not parse, the name of its function."""
    dependencies: tuple[Dependency, ...] | None = None
    """What was read of other files and folders, where that is known and needed."""
    cache_key: str = ""
    """A digest of the file and the settings. It is set only until the result is cached."""


class Report(NamedTuple):
    files: list[str]
    findings: list[Finding]
    errors: list[str]
    fixed: int = 0
    diff: bytes = b""
    baselined: int = 0
    stale: int = 0
    """Baseline entries that no longer match a finding."""
    skipped: int = 0
    """Findings that the merge base has too, outside the functions that changed."""
    hidden_warnings: int = 0
    baselined_fixes: int = 0
    """Fixes that were asked for, and not made because the baseline accepts their findings."""
    notes: tuple[str, ...] = ()
    """Problems that may have hidden a finding, each listed once. They do not fail a run."""
    environments: tuple[str, ...] = ()
    """The Python environments that were searched for imports."""


def unreadable(span: Span, reason: str, alternative: str) -> Finding:
    """Return the finding for code that cannot be read. `alternative` ends the advice."""
    advice = f"this code is not checked: mend it, or {alternative}"
    line = span.region.line
    return Finding(
        UNREADABLE, "unreadable-source", "error", reason, advice, span, function_lines=(line, line)
    )


def unreadable_file(path: str, reason: str) -> FileResult:
    span = Span(path, Region(1, 1, 1, 1), "", "")
    return FileResult(path, (unreadable(span, reason, "list the file under `exclude`"),))


def shown_path(path: str, base: str = os.curdir) -> str:
    """Return a path as reports show it: relative to `base`, and with forward slashes."""
    same_drive = (
        os.path.splitdrive(path)[0].lower() == os.path.splitdrive(os.path.abspath(base))[0].lower()
    )
    return (os.path.relpath(path, base) if same_drive else path).replace(os.sep, "/")
