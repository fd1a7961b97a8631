"""Lint real test files at the lines listed in a sites table.

Rows whose commit is in none of the given git repositories are skipped and counted.
"""

import argparse
import csv
import io
import subprocess
import tarfile
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from linters import TOOLS, lint

NEAR = 2  # Tools disagree on which line of a statement to report.


def checkout(row: dict[str, str]) -> Path | None:
    root = args.trees / row["revision"].replace("^", "-parent")
    if root.is_dir():
        return root
    for repository in args.repositories:
        git = ["git", "-C", str(repository)]
        if (
            subprocess.run(
                [*git, "cat-file", "-e", row["revision"]], capture_output=True
            ).returncode
            == 0
        ):
            archive = subprocess.run(
                [*git, "archive", row["revision"], "*.py"], capture_output=True, check=True
            )
            with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
                tar.extractall(root, [member for member in tar if member.isfile()], filter="data")
            (root / "pyproject.toml").touch()
            return root
    return None


def agrees(row: dict[str, str], root: Path) -> bool:
    findings = [
        f for tool in args.tool for f in lint(tool, root, [row["path"]]) if f.path == row["path"]
    ]
    line = int(row["line"])
    if row["origin"] == "clean":
        return not any(f.line == line for f in findings)
    rules = row["rules"].split("|")
    return any(
        abs(f.line - line) <= NEAR and (f.rule in rules or rules == ["any"]) for f in findings
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "repositories", nargs="*", type=Path, help="git clones of the table's repositories"
)
parser.add_argument("--sites", type=Path, default=Path(__file__).parent / "sites.tsv")
parser.add_argument(
    "--trees", type=Path, default=Path(tempfile.gettempdir()).resolve() / "reactlint-sites"
)
parser.add_argument("--tool", choices=TOOLS, action="append", help="repeat to combine tools")
args = parser.parse_args()
args.tool = args.tool or ["reactlint"]

with args.sites.open() as table:
    rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
present = [(row, root) for row in rows if (root := checkout(row))]
with ThreadPoolExecutor(2) as pool:
    verdicts = list(pool.map(lambda pair: agrees(*pair), present))
seen, right = Counter(), Counter()
for (row, _), verdict in zip(present, verdicts, strict=True):
    seen[row["origin"]] += 1
    right[row["origin"]] += verdict
    if not verdict:
        wrong = "false alarm" if row["origin"] == "clean" else "missed"
        print(
            f"{wrong} {row['repo']} {row['revision'][:9]} {row['path']}:{row['line']} ({row['note']})"
        )
print(
    f"fixed upstream: {right['fixed']} of {seen['fixed']}, labelled: {right['labelled']} of {seen['labelled']},"
    f" clean: {right['clean']} of {seen['clean']}, skipped {len(rows) - len(present)}"
)
