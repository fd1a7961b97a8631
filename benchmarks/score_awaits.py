"""Delete one statement-level `await` from a tenth of the async tests of real projects,
and count how many of the deletions a linter reports. The projects themselves stay untouched."""

import argparse
import ast
import random
import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

import corpus
from linters import AWAIT_RULES, PYTHON_OPTIONS, TOOLS, activated, lint


def awaited_statements(test: ast.AST) -> list[ast.Await]:
    values = [node.value for node in ast.walk(test) if isinstance(node, ast.Expr)]
    return [v for v in values if isinstance(v, ast.Await) and isinstance(v.value, ast.Call)]


def delete_awaits(root: Path, rng: random.Random) -> set[tuple[str, int]]:
    deleted = set()
    for file in sorted(root.rglob("test_*.py")):
        source = file.read_bytes()
        try:
            nodes = ast.walk(ast.parse(source))
        except SyntaxError:
            continue
        tests = [
            n for n in nodes if isinstance(n, ast.AsyncFunctionDef) and n.name.startswith("test")
        ]
        candidates = [rng.choice(found) for found in map(awaited_statements, tests) if found]
        lines = source.splitlines(keepends=True)
        for node in rng.sample(candidates, min(len(candidates), max(1, len(candidates) // 10))):
            head, tail = (
                lines[node.lineno - 1][: node.col_offset],
                lines[node.lineno - 1][node.col_offset :],
            )
            if tail.startswith(b"await "):
                lines[node.lineno - 1] = head + tail.removeprefix(b"await ")
                deleted.add((str(file.relative_to(root)), node.lineno))
        file.write_bytes(b"".join(lines))
    return deleted


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("projects", nargs="*", help="only projects whose names start with these")
parser.add_argument(
    "--pins",
    type=Path,
    action="append",
    help="a list of pins to use instead of corpus.txt; repeatable",
)
parser.add_argument("--tool", choices=TOOLS, default="reactlint")
parser.add_argument("--seed", type=int, default=7)
parser.add_argument("--misses", action="store_true", help="list each deletion that was missed")
parser.add_argument("--fix", action="store_true", help="also count the lines that --fix restores")
corpus.add_environment_option(parser)
args = parser.parse_args()
if args.environment and args.tool not in PYTHON_OPTIONS:
    parser.error(f"{args.tool} reads no environment")
warnings.simplefilter("ignore")

caught = total = elsewhere = restored = 0
for project in corpus.fetch(args.pins, args.projects, args.environment):
    environment = args.environment and args.environment / project.name
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(project, Path(scratch).resolve() / project.name)
        deleted = delete_awaits(root, random.Random(args.seed))
        if not deleted:
            continue
        files = sorted({path for path, _ in deleted})
        found = lint(args.tool, root, files, environment)
        reported = {(f.path, f.line) for f in found if f.rule in AWAIT_RULES}
        if args.misses:
            for path, line in sorted(deleted - reported):
                print(f"missed {project.name}/{path}:{line}")
        if args.fix:
            fix = ["reactlint", "check", "--no-cache", "--fix", "--select", "RL101,RL102", *files]
            subprocess.run(fix, cwd=root, env=activated(environment), capture_output=True)
            for path, line in deleted:
                before, after = (
                    (r / path).read_bytes().splitlines()[line - 1] for r in (project, root)
                )
                restored += before == after
    print(f"{project.name}: {len(deleted & reported)} of {len(deleted)}")
    caught += len(deleted & reported)
    total += len(deleted)
    elsewhere += len(reported - deleted)
fixed = f", restored {restored}" if args.fix else ""
print(f"caught {caught} of {total} ({caught / total:.0%}), reported elsewhere {elsewhere}{fixed}")
