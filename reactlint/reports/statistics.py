"""Findings counted by rule."""

from collections import Counter

from reactlint.base.findings import Report
from reactlint.reports.text import counted


def seconds_asleep(report: Report) -> float:
    """Each flagged sleep of known length counts once, however often it runs."""
    return round(sum(finding.seconds for finding in report.findings), 3)


def render(report: Report) -> str:
    counts = Counter((finding.code, finding.name) for finding in report.findings)
    ordered = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    width = max((len(str(count)) for count in counts.values()), default=0)
    lines = [f"{count:>{width}}  {code}  {name}\n" for (code, name), count in ordered]
    if seconds := seconds_asleep(report):
        lines.append(f"{counted(seconds, 'second')} spent in flagged sleeps of known length\n")
    return "".join(lines)
