"""Count the RL201 findings on real projects that have a rewrite, given the wait helpers."""

import argparse
from pathlib import Path

import corpus

from reactlint import Options, lint_paths

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("projects", nargs="*", help="only projects whose names start with these")
parser.add_argument(
    "--pins",
    type=Path,
    action="append",
    help="a list of pins to use instead of corpus.txt; repeatable",
)
args = parser.parse_args()

rewritten = total = 0
for project in corpus.fetch(args.pins, args.projects):
    report = lint_paths([project], Options(select=("RL201",), cache=False, environment=False))
    if found := [finding for finding in report.findings if finding.code == "RL201"]:
        count = sum(bool(finding.fix or finding.needs_wait_helpers) for finding in found)
        rewritten, total = rewritten + count, total + len(found)
        print(f"{count:4} of {len(found):4}  {project.name}")
print(f"{rewritten:4} of {total:4}  have a rewrite ({rewritten / max(total, 1):.0%})")
