"""What a run produces. Plain data, so that it crosses processes and rests in the cache."""

import os
from typing import Any, Literal, NamedTuple

from reactlint.base.inputs import Dependency

Severity = Literal["error", "warning"]
UNREADABLE = "RL900"


class Region(NamedTuple):
    """Lines and columns count from 1, columns in code points; the end is one past the last."""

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
    """Of the flagged code, and blind to its formatting."""
    statement_line: int = 1
    seconds: float = 0
    """How long the flagged sleep lasts, where that is known."""
    seal: str = ""
    """On its way to the cache: a digest of it and of its inputs."""
    is_test: bool = False
    """Whether `function` is a test."""
    needs_wait_helpers: bool = False
    """Whether it has no fix only because the project lacks the wait helpers."""
    test: str = ""
    """For a finding of `prove`: the node id of the test that showed it."""
    margin: float | None = None
    """For a flaky test: the shortest delay in seconds that failed it."""
    replay: str = ""
    """For a flaky test: a command that shows the failure."""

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
        """The inverse of `json.dumps`, which turns every tuple into a list."""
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
    """What may have cost a finding, such as an import that could not be read."""
    limits: tuple[str, ...] = ()
    """The limits that its analysis ran into."""
    unread: tuple[str, ...] = ()
    """For each statement that did not parse, the name of its function."""
    rests_on: tuple[Dependency, ...] | None = None
    """What was read of other files and folders, where that is known and needed."""
    seal: str = ""
    """On its way to the cache: a digest of the file and of the settings."""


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
    held_back: int = 0
    """Fixes that were asked for, and not made because the baseline accepts their findings."""
    notes: tuple[str, ...] = ()
    """What may have cost a finding, each said once. They do not fail a run."""
    environments: tuple[str, ...] = ()
    """Those in which imports were looked for."""


def unreadable(span: Span, reason: str, way_out: str) -> Finding:
    advice = f"this code is not checked: mend it, or {way_out}"
    line = span.region.line
    return Finding(
        UNREADABLE, "unreadable-source", "error", reason, advice, span, function_lines=(line, line)
    )


def unreadable_file(path: str, reason: str) -> FileResult:
    span = Span(path, Region(1, 1, 1, 1), "", "")
    return FileResult(path, (unreadable(span, reason, "list the file under `exclude`"),))


def shown_path(path: str, base: str = os.curdir) -> str:
    """Relative, with forward slashes."""
    same_drive = (
        os.path.splitdrive(path)[0].lower() == os.path.splitdrive(os.path.abspath(base))[0].lower()
    )
    return (os.path.relpath(path, base) if same_drive else path).replace(os.sep, "/")
