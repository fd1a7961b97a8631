"""Present one buffer's findings as diagnostics, quick fixes and hovers."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from reactlint.authoring.rule import Rule
from reactlint.base.files import split_lines
from reactlint.base.findings import UNREADABLE, Finding, Region, Span
from reactlint.engine.own_rules import UNUSED_SUPPRESSION

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class LintedDocument:
    def __init__(
        self,
        uri: str,
        path: str,
        text: str,
        findings: list[Finding],
        rules: Mapping[str, Rule],
        codec: PositionCodec,
    ) -> None:
        self.path, self.text = path, text
        self.has_safe_fix = any(finding.is_fixable(unsafe_fixes=False) for finding in findings)
        self._uri, self._findings = uri, findings
        self._rules, self._codec = rules, codec
        self._lines = [*split_lines(text), ""]
        self._line_end = self._lines[0][len(self._lines[0].rstrip("\r\n")) :] or "\n"

    def diagnostics(self) -> list[types.Diagnostic]:
        return [self._diagnostic(finding) for finding in self._findings]

    def actions(self, wanted: types.Range) -> list[types.CodeAction]:
        """Return the quick fixes of every finding on the range's lines, whatever its columns."""
        lines = wanted.start.line + 1, wanted.end.line + 1
        nearby = [
            finding
            for finding in self._findings
            if finding.line <= lines[1] and lines[0] <= finding.span.region.end_line
        ]
        return [action for finding in nearby for action in self._actions_for(finding)]

    def edit_to(self, text: str) -> types.WorkspaceEdit:
        """Return an edit that turns the buffer into this text.

        It replaces only the lines that differ, so that the cursor and the folds stay where they
        are.
        """
        old, new = self._lines[:-1], split_lines(text)
        edits = [
            types.TextEdit(self._lines_between(start, end), "".join(new[first:last]))
            for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]
        return types.WorkspaceEdit({self._uri: edits})

    def _lines_between(self, start: int, end: int) -> types.Range:
        last = self._lines[end - 1]
        if last and not last.endswith(("\n", "\r")):
            return types.Range(types.Position(start, 0), self._position(end, len(last) + 1, last))
        return types.Range(types.Position(start, 0), types.Position(end, 0))

    def hover(self, position: types.Position) -> types.Hover | None:
        for finding in self._findings:
            extent = self._range(finding.span.region)
            if extent.start <= position <= extent.end:
                page = self._rules[finding.code].page
                return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, page), extent)
        return None

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        return types.Diagnostic(
            self._range(finding.span.region),
            finding.message + (f"\nhelp: {finding.help}" if finding.help else ""),
            severity=_SEVERITIES[finding.severity],
            code=finding.code,
            source="reactlint",
            related_information=[
                types.DiagnosticRelatedInformation(self._location(span), span.label)
                for span in finding.related
            ],
        )

    def _actions_for(self, finding: Finding) -> Iterator[types.CodeAction]:
        if fix := finding.fix:
            edits = [
                types.TextEdit(self._range(region), text.replace("\n", self._line_end))
                for region, text in fix.edits
            ]
            yield self._action(
                fix.title + ("" if fix.safe else " (unsafe)"), finding, edits, fix.safe
            )
        if finding.code not in (UNREADABLE, UNUSED_SUPPRESSION.code):
            line = self._lines[finding.statement_line - 1]
            indent = line[: len(line) - len(line.lstrip(" \t"))]
            comment = f"{indent}# reactlint: ignore[{finding.name}]{self._line_end}"
            above = self._range(Region(finding.statement_line, 1, finding.statement_line, 1))
            yield self._action(
                f"Ignore {finding.name} on this line",
                finding,
                [types.TextEdit(above, comment)],
                False,
            )

    def _action(
        self, title: str, finding: Finding, edits: list[types.TextEdit], is_preferred: bool
    ) -> types.CodeAction:
        return types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            [self._diagnostic(finding)],
            is_preferred=is_preferred,
            edit=types.WorkspaceEdit({self._uri: edits}),
        )

    def _location(self, span: Span) -> types.Location:
        if span.path == self.path:
            return types.Location(self._uri, self._range(span.region))
        line, column, end_line, end_column = span.region
        start = self._position(line, column, span.source_line)
        end = self._position(
            line, end_column if end_line == line else len(span.source_line) + 1, span.source_line
        )
        return types.Location(from_fs_path(span.path) or span.path, types.Range(start, end))

    def _range(self, region: Region) -> types.Range:
        bounds = (region[:2], region[2:])
        last = len(self._lines)
        return types.Range(
            *(
                self._position(line, column, self._lines[min(line, last) - 1])
                for line, column in bounds
            )
        )

    def _position(self, line: int, column: int, text: str) -> types.Position:
        before = text[: column - 1 + (line == 1 and text.startswith("\ufeff"))]
        return types.Position(line - 1, self._codec.client_num_units(before))
