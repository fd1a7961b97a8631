"""Verdicts on findings in real projects: positions only, never the projects' code."""

import csv
import random
from collections import Counter, defaultdict
from pathlib import Path

TABLE = Path(__file__).parent / "labels.tsv"
# A finding is false, or it is true and a maintainer would either act on it or shrug.
VERDICTS = ("act", "shrug", "false")


def read(table=TABLE):
    """Return the verdict for each finding's key."""
    with table.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    if wrong := [row for row in rows if row["verdict"] not in VERDICTS]:
        raise SystemExit(f"{table}: a verdict is one of {', '.join(VERDICTS)}, unlike {wrong[0]}")
    return {
        (row["project"], row["path"], int(row["line"]), row["code"]): row["verdict"] for row in rows
    }


def by_rule(findings):
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.code].append(finding)
    return dict(sorted(groups.items()))


def sample(findings, size, per_project, seed):
    """Return up to `size` findings of each rule, with at most `per_project` from one project."""

    def random_key(finding):
        return random.Random(f"{seed}{finding.key}").random()

    drawn = []
    for group in by_rule({finding.key: finding for finding in findings}.values()).values():
        taken, allowed = Counter(), []
        for finding in sorted(group, key=random_key):
            taken[finding.project] += 1
            if taken[finding.project] <= per_project:
                allowed.append(finding)
        drawn += sorted(allowed[:size])
    return drawn


def score(findings, labels):
    """Yield the lines of a Markdown table, with a row for each rule and for each severity."""
    yield "| Rule | Found | Read | Act | Shrug | False | True, of those read |"
    yield "|---|---|---|---|---|---|---|"
    for code, group in by_rule(findings).items():
        yield _row(f"{code} {group[0].name}", group, labels)
    for severity in ("error", "warning"):
        group = [finding for finding in findings if finding.severity == severity]
        yield _row(f"All {severity}s", group, labels)


def _row(title, findings, labels):
    counts = Counter(labels[key] for key in {finding.key for finding in findings} if key in labels)
    share = f"{1 - counts['false'] / counts.total():.0%}" if counts else ""
    cells = [title, len(findings), counts.total(), *(counts[name] for name in VERDICTS), share]
    return f"| {' | '.join(map(str, cells))} |"
