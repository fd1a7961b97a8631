"""The `concise` format: one `path:line:col: CODE message` line for each finding."""

from reactlint.base.findings import Report
from reactlint.reports.text import place, printable


def render(report: Report) -> str:
    return "".join(
        f"{place(finding.span)}: {finding.code} {printable(finding.message)}\n"
        for finding in report.findings
    )
