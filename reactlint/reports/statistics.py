"""Findings counted by rule and by file."""

from collections import Counter

from reactlint.base.findings import Finding, Report, shown_path
from reactlint.reports.text import counted, printable

_FILES_RANKED = 10


def seconds_asleep(report: Report) -> float:
    """Each flagged sleep of known length counts once, however often it runs."""
    return round(sum(finding.seconds for finding in report.findings), 3)


def by_rule(findings: list[Finding]) -> list[tuple[tuple[str, str], int]]:
    """Each code and name with its count, the commonest first."""
    return Counter(sorted((it.code, it.name) for it in findings)).most_common()


def by_file(findings: list[Finding]) -> list[tuple[str, int]]:
    ranked = Counter(sorted(it.path for it in findings)).most_common()
    return [(printable(shown_path(path)), count) for path, count in ranked]


def by_severity(findings: list[Finding]) -> str:
    """Such as `2 errors and 1 warning`."""
    counts = Counter(finding.severity for finding in findings)
    return " and ".join(counted(count, severity) for severity, count in sorted(counts.items()))


def render(report: Report) -> str:
    if not report.findings:
        return ""
    rules, files = by_rule(report.findings), by_file(report.findings)
    width = len(str(max(rules[0][1], files[0][1])))
    lines = [f"{count:>{width}}  {code}  {name}" for (code, name), count in rules]
    if seconds := seconds_asleep(report):
        lines.append(f"{counted(seconds, 'second')} spent in flagged sleeps of known length")
    lines += ["", *(f"{count:>{width}}  {path}" for path, count in files[:_FILES_RANKED])]
    if rest := [count for _, count in files[_FILES_RANKED:]]:
        lines.append(f"{sum(rest)} more in {counted(len(rest), 'other file')}")
    return "".join(f"{line}\n" for line in lines)
