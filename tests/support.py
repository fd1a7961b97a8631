import io
import json
import os
import subprocess
import sys
import textwrap
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from reactlint import Options, lint_paths
from reactlint.cli import main

REPOSITORY = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "reactlint"]
# Loading the installed plugins takes most of the time of a small pytest run.
BARE_PYTEST = [sys.executable, "-m", "pytest", "--disable-plugin-autoload"]
# Each property test runs once for each seed. `.ci/run` tries more seeds than a quick run does.
SEEDS = range(int(os.environ.get("REACTLINT_SEEDS", "1")))

SLEEPY = """\
import time


def test_kiln(kiln):
    kiln.fire()
    time.sleep(0.5)
    assert kiln.hot
"""
DROPPED = """\
import asyncio


async def test_kiln():
    asyncio.sleep(1)
"""
SITE_PACKAGES = "lib/python3.12/site-packages"
OVEN = "async def heat(): ...\n"
DROPS_HEAT = "import oven\n\n\nasync def test_oven():\n    oven.heat()\n"
DEPENDS_ON_REACTLINT = '[project]\ndependencies = ["reactlint"]\n'


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(textwrap.dedent(content).encode() if is_text else content)
        return self

    def install(self, files, environment=".venv"):
        """Put files in the `site-packages` of an environment, which this makes if need be."""
        (self.root / environment / SITE_PACKAGES).mkdir(parents=True, exist_ok=True)
        folder = f"{environment}/{SITE_PACKAGES}"
        return self.write({f"{folder}/{name}": content for name, content in files.items()})

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def lint(self, *paths, **options):
        return lint_paths(paths or ["."], Options(**{"cache": False, "jobs": 1, **options}))

    def found(self, *paths, **options):
        report = self.lint(*paths, **options)
        assert not report.errors
        return [
            (self.name(finding.path), finding.line, finding.code) for finding in report.findings
        ]

    def name(self, path):
        return Path(path).relative_to(self.root).as_posix()

    def call(self, *arguments, stdin="", folder="."):
        """Return what `run` would, from a call in this process, which is many times faster."""
        streams = {
            name: io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", write_through=True)
            for name, text in (("stdin", stdin), ("stdout", ""), ("stderr", ""))
        }
        with chdir(self.root / folder), patch.multiple(sys, **streams):
            status = main(list(map(str, arguments)))
        stdout, stderr = (streams[name].buffer.getvalue().decode() for name in ("stdout", "stderr"))
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def run(self, *arguments, stdin="", folder="."):
        """Return the outcome of the command line, from a process of its own."""
        return subprocess.run(
            [*COMMAND, *arguments],
            cwd=self.root / folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def json(self, *arguments, **how):
        return json.loads(self.run(*arguments, "--output-format", "json", **how).stdout)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True
        )

    def commit(self):
        self.git("init", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--message=step")
