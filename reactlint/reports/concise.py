"""`path:line:col: CODE message`."""

from reactlint.base.findings import Report
from reactlint.reports.text import place, printable


def render(report: Report) -> str:
    return "".join(
        f"{place(it.span)}: {it.code} {printable(it.message)}\n" for it in report.findings
    )
