"""Verdicts on findings in real projects: positions only, never the projects' code."""

import csv
import random
from collections import Counter, defaultdict
from pathlib import Path

TABLE = Path(__file__).parent / "labels.tsv"
VERDICTS = ("real", "harmless", "false")


def read(table=TABLE):
    """From each finding's key to its verdict."""
    with table.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    if wrong := [row for row in rows if row["verdict"] not in VERDICTS]:
        raise SystemExit(f"{table}: a verdict is one of {', '.join(VERDICTS)}, unlike {wrong[0]}")
    return {(it["project"], it["path"], int(it["line"]), it["code"]): it["verdict"] for it in rows}


def by_rule(findings):
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.code].append(finding)
    return dict(sorted(groups.items()))


def sample(findings, size, seed):
    """Up to `size` of each rule. A finding's chance does not depend on the other findings' order."""

    def lot(finding):
        return random.Random(f"{seed}{finding.key}").random()

    unique = {finding.key: finding for finding in findings}.values()
    return [
        it for group in by_rule(unique).values() for it in sorted(sorted(group, key=lot)[:size])
    ]


def score(findings, labels):
    """The lines of a Markdown table, and then the totals."""
    yield "| Rule | Findings | Read | Real | Harmless | False | Real, of those read |"
    yield "|---|---|---|---|---|---|---|"
    weighted = weight = 0
    for code, group in by_rule(findings).items():
        counts = _tally(group, labels)
        yield _row(f"{code} {group[0].name}", group, counts)
        if counts:
            weighted += len(group) * counts["real"] / counts.total()
            weight += len(group)
    yield _row("All", findings, _tally(findings, labels))
    errors = [finding for finding in findings if finding.severity == "error"]
    yield _row("Errors", errors, _tally(errors, labels))
    if weight:
        yield f"\nWith each rule weighted by its findings, {weighted / weight:.0%} are real."


def _tally(findings, labels):
    return Counter(labels[key] for key in {it.key for it in findings} if key in labels)


def _row(title, findings, counts):
    share = f"{counts['real'] / counts.total():.0%}" if counts else ""
    cells = [title, len(findings), counts.total(), *(counts[it] for it in VERDICTS), share]
    return f"| {' | '.join(map(str, cells))} |"
