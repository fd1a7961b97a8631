"""Lint a project with any revision of reactlint, and remember the outcome."""

import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

import corpus
from linters import activated

REPOSITORY = Path(__file__).parent.parent
BUILDS = corpus.HOME / ".builds"
# This script uses only what every revision of reactlint has.
DRIVER = """
import json, os, sys, time
sys.path.insert(0, sys.argv[1])
from reactlint.__main__ import relax_garbage_collector
relax_garbage_collector()
from reactlint import Options, lint_paths
choices = {k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(sys.argv[2]).items()}
report = lint_paths(["."], Options(cache=False, jobs=1, load_plugins=False, **choices))
findings = [
    [os.path.relpath(found.path), found.line, found.column, found.code, found.name, found.severity, found.function,
     found.message, found.help, found.span.source_line.strip(), found.fix and found.fix.safe]
    for found in report.findings
]
seconds = time.process_time()
files = [os.path.relpath(path) for path in report.files]
print(json.dumps([findings, report.errors, seconds, files]), flush=True)
os._exit(0)
"""


class Finding(NamedTuple):
    project: str
    path: str
    line: int
    column: int
    code: str
    name: str
    severity: str
    function: str
    message: str
    help: str
    source: str
    has_safe_fix: bool | None

    @property
    def key(self):
        return self.project, self.path, self.line, self.code

    def __str__(self):
        return f"{self.project}/{self.path}:{self.line} {self.code} {self.source}"


class Outcome(NamedTuple):
    findings: list[Finding]
    crashes: list[str]
    seconds: float
    files: list[str]


class DriverFailed(Exception):
    """The process that was linting a project ended with an error."""


class Build:
    """A copy of the package at a git revision, or as it is in the working tree."""

    def __init__(self, revision=None):
        files = _files_at(revision) if revision else _working_files()
        name = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
        self.folder = BUILDS / name
        if not self.folder.is_dir():
            BUILDS.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=BUILDS))
            for path, content in files.items():
                target = draft / "reactlint" / path.removeprefix("reactlint/")
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
            subprocess.run([sys.executable, "-m", "compileall", "-q", draft], check=True)
            draft.rename(self.folder)

    def forget(self):
        shutil.rmtree(self.folder / "outcomes", ignore_errors=True)

    def lint(self, project, environment=None, **options):
        try:
            rows, *rest = self.run(DRIVER, project, environment, options)
        except DriverFailed as error:
            return Outcome([], [str(error)], 0, [])
        return Outcome([Finding(project.name, *row) for row in rows], *rest)

    def run(self, driver, project, environment, options):
        """Return the JSON that a script prints in the project, given this build and the options."""
        choices = json.dumps(options, sort_keys=True)
        tag = hashlib.sha256(f"{driver}{project}{choices}{environment}".encode()).hexdigest()[:12]
        saved = self.folder / "outcomes" / f"{project.name}-{tag}.json"
        if not saved.exists():
            command = [sys.executable, "-P", "-c", driver, self.folder, choices]
            variables = activated(environment)  # Revisions that read no environment ignore it.
            done = subprocess.run(
                command, cwd=project, env=variables, capture_output=True, text=True
            )
            if done.returncode:
                raise DriverFailed(done.stderr.strip().rpartition("\n")[2] or "the process died")
            saved.parent.mkdir(exist_ok=True)
            saved.write_text(done.stdout)
        return json.loads(saved.read_text())


def _files_at(revision):
    command = ["git", "-C", REPOSITORY, "archive", revision, "reactlint", "rules"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
        return {
            member.name: archive.extractfile(member).read() for member in archive if member.isfile()
        }


def _working_files():
    paths = (path for top in ("reactlint", "rules") for path in (REPOSITORY / top).rglob("*"))
    return {
        path.relative_to(REPOSITORY).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and path.suffix != ".pyc"
    }
