"""Run reactlint or a peer on some files, and return its findings in one shape."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple


class Finding(NamedTuple):
    path: str
    line: int
    rule: str


AWAIT_RULES = {"unawaited-assertion", "unawaited-call", "awaitable-as-condition"}

# A peer's code, and the reactlint rule that covers the same fault.
RUFF = {
    "ASYNC105": "unawaited-call",
    "RUF006": "unobserved-task",
    "ASYNC251": "blocking-wait",
    "ASYNC220": "blocking-wait",
    "ASYNC221": "blocking-wait",
    "S110": "swallowed-exception",
    "S112": "swallowed-exception",
    "BLE001": "swallowed-exception",
    "E722": "swallowed-exception",
    "PT017": "swallowed-exception",
    "PGH005": "vacuous-mock-assertion",
}
FALSEGREEN = {
    "C3": ["swallowed-exception"],
    "C17": ["swallowed-exception"],
    "C56": ["awaitable-as-condition"],
    "C13": ["vacuous-mock-assertion"],
    "C16": ["sleep-as-wait", "blocking-wait", "wall-clock-assertion"],
}
TYPE_CHECKERS = {
    "mypy": "mypy --config-file= --cache-dir=/dev/null --check-untyped-defs"
    " --ignore-missing-imports --explicit-package-bases --enable-error-code unused-awaitable",
    "ty": "ty check --config-file /dev/null --output-format concise --error unused-coroutine",
    "pyrefly": "pyrefly check --config /dev/null --search-path ."
    " --preset default --output-format min-text --min-severity info",
}
PYTHON_OPTIONS = {
    "reactlint": "--environment",
    "mypy": "--python-executable",
    "ty": "--python",
    "pyrefly": "--python-interpreter-path",
}
TOOLS = ["reactlint", "ruff", "falsegreen", *TYPE_CHECKERS]


def activated(environment: Path | None) -> dict[str, str]:
    """Return the variables under which a tool sees this environment, and not the caller's own."""
    variables = {
        name: value
        for name, value in os.environ.items()
        if name not in ("VIRTUAL_ENV", "CONDA_PREFIX")
    }
    return variables | ({"VIRTUAL_ENV": str(environment)} if environment else {})


def lint(tool: str, root: Path, files: list[str], environment: Path | None = None) -> set[Finding]:
    """Return the tool's findings in the files, with paths relative to `root`."""

    def run(command: str) -> subprocess.CompletedProcess[str]:
        env = {**activated(None), "MYPYPATH": "src"}
        python = [PYTHON_OPTIONS[tool], f"{environment}/bin/python"] if environment else []
        return subprocess.run(
            command.split() + python + files, cwd=root, env=env, capture_output=True, text=True
        )

    def found(path: str, line: int | str, rule: str) -> Finding:
        return Finding(os.path.relpath(root / path, root), int(line), rule)

    if tool == "reactlint":
        done = run("reactlint check --no-cache --output-format json")
        if done.returncode not in (0, 1):
            raise SystemExit(f"reactlint exited {done.returncode} in {root.name}: {done.stderr}")
        return {found(f["path"], f["line"], f["name"]) for f in json.loads(done.stdout)["findings"]}
    if tool == "ruff":
        flags = (
            f"--isolated --no-cache --ignore-noqa --output-format json --select {','.join(RUFF)}"
        )
        rows = json.loads(run(f"ruff check {flags}").stdout)
        return {
            found(f["filename"], f["location"]["row"], RUFF[f["code"]])
            for f in rows
            if f["code"] in RUFF
        }
    if tool == "falsegreen":
        rows = json.loads(run("falsegreen --json").stdout or "[]")
        return {
            found(f["file"], f["line"], rule)
            for f in rows
            for rule in FALSEGREEN.get(f["code"], [])
        }
    src = " --search-path src" if tool == "pyrefly" and (root / "src").is_dir() else ""
    done = run(TYPE_CHECKERS[tool] + src)
    pattern = r"(\S+?\.py):(\d+):.*\[(?:unused-coroutine|unused-awaitable|redundant-condition)\]"
    return {found(*hit, "unawaited-call") for hit in re.findall(pattern, done.stdout + done.stderr)}
