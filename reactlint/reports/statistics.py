"""Count the findings by rule, file and severity, for `--statistics` and the summary."""

from collections import Counter

from reactlint.base.findings import Finding, Report, shown_path
from reactlint.reports.text import counted, printable

_FILES_RANKED = 10


def seconds_asleep(report: Report) -> float:
    """Return the total seconds of the reported sleeps whose length is known.

    Each sleep counts once, however often it runs.
    """
    return round(sum(finding.seconds for finding in report.findings), 3)


def by_rule(findings: list[Finding]) -> list[tuple[tuple[str, str], int]]:
    """Return each rule's code and name with its number of findings, the most common first."""
    return Counter(sorted((finding.code, finding.name) for finding in findings)).most_common()


def by_file(findings: list[Finding]) -> list[tuple[str, int]]:
    """Return each file's printable path with its number of findings, the highest first."""
    ranked = Counter(sorted(finding.path for finding in findings)).most_common()
    return [(printable(shown_path(path)), count) for path, count in ranked]


def by_severity(findings: list[Finding]) -> str:
    """Return the counts in words, such as `2 errors and 1 warning`."""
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
