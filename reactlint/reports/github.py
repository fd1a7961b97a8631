"""The `github` format: workflow commands that GitHub Actions shows as annotations."""

from reactlint.base.findings import Finding, Report
from reactlint.reports.repository import repository_path
from reactlint.reports.text import printable

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def render(report: Report) -> str:
    return "".join(map(_command, report.findings))


def _escape(text: object, table: dict[str, str]) -> str:
    return printable(str(text), keep="\r\n").translate(str.maketrans(table))


def _command(finding: Finding) -> str:
    path, region = repository_path(finding.path), finding.span.region
    properties = {"file": path, "line": region.line, "endLine": region.end_line}
    if region.line == region.end_line:
        properties |= {"col": region.column, "endColumn": region.end_column}
    properties["title"] = f"{finding.code} {finding.name}"
    listed = ",".join(f"{key}={_escape(value, _IN_PROPERTY)}" for key, value in properties.items())
    # GitHub shows only ten annotations for a step, so the log must say where the others are.
    message = f"{path}:{region.line}:{region.column}: {finding.code} {finding.message}"
    message += f"\nhelp: {finding.help}" if finding.help else ""
    return f"::{finding.severity} {listed}::{_escape(message, _IN_MESSAGE)}\n"
