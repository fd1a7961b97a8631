"""Count the RL201 findings on real projects that have a rewrite, given the wait helpers."""

import argparse
from pathlib import Path

import corpus

from reactlint import Options, lint_paths

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("projects", nargs="*", help="only those whose names start so")
parser.add_argument("--pins", type=Path, action="append", help="not corpus.txt; repeatable")
args = parser.parse_args()

rewritten = total = 0
for project in corpus.fetch(args.pins, args.projects):
    report = lint_paths([project], Options(select=("RL201",), cache=False, environment=False))
    if found := [it for it in report.findings if it.code == "RL201"]:
        count = sum(bool(it.fix or it.needs_wait_helpers) for it in found)
        rewritten, total = rewritten + count, total + len(found)
        print(f"{count:4} of {len(found):4}  {project.name}")
print(f"{rewritten:4} of {total:4}  have a rewrite ({rewritten / max(total, 1):.0%})")
