"""The test code that a command is about, and the pytest that runs it."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.files import UnreadableSource, decode, is_within, read_bytes
from reactlint.base.findings import shown_path
from reactlint.config.layout import Layouts
from reactlint.config.project import Project
from reactlint.inference.collection import is_test
from reactlint.prove.interrupts import Interrupts
from reactlint.prove.progress import Progress
from reactlint.prove.runner import Command, Pytest, Setup
from reactlint.run.discovery import Discovery
from reactlint.syntax.outline import read_module
from reactlint.syntax.tree import Module


class Request(NamedTuple):
    """What every mode takes from the command line."""

    targets: tuple[str, ...]
    """Paths and pytest node ids."""
    pytest_arguments: tuple[str, ...]
    python: str | None
    repeat: int
    timeout: float | None


class Suite:
    def __init__(self, request: Request, layouts: Layouts, interrupts: Interrupts) -> None:
        self.request, self.layouts, self._interrupts = request, layouts, interrupts
        self.notes: list[str] = []
        self.originals: dict[str, bytes] = {}
        """The content of each file that has been read."""
        self._project = cache(Project)
        self.module = cache(self._read)
        paths = [path_of(target) for target in request.targets] or [os.curdir]
        self.files = Discovery(layouts, self.notes).find(paths, force_exclude=False)
        """The test code in the targets."""
        if not self.files:
            raise ReactlintError(f"no test files in {', '.join(paths)}")
        self.layout = layouts.of_folder(os.path.commonpath(map(os.path.dirname, self.files)))

    def _read(self, path: str) -> Module | None:
        """Return the outline of a file, or None with a note if it cannot be read."""
        try:
            self.originals[path] = read_bytes(path)
            text = decode(self.originals[path])[0]
        except UnreadableSource as error:
            self.notes.append(f"{shown_path(path)}: {error}")
            return None
        return read_module(path, text, self._project(self.layouts.of(path)))

    def modules(self, paths: list[str]) -> list[Module]:
        return [module for path in paths if (module := self.module(path))]

    def pytest_targets(self) -> list[str]:
        """Return the targets to give to pytest.

        A target with only support code, such as a conftest.py, holds nothing to run. If no other
        is left, pytest runs what it would with no arguments.
        """
        return [target for target in self.request.targets if self._holds_tests(target)]

    def _holds_tests(self, target: str) -> bool:
        path = os.path.abspath(path_of(target))
        inside = [file for file in self.files if is_within(file, path)]
        return "::" in target or any(map(self.may_hold_tests, inside))

    def may_hold_tests(self, path: str) -> bool:
        """Return True if pytest could find a test in this file."""
        if self.layouts.of(path).is_test_file(path):
            return True
        module = self.module(path)
        functions = module.by_keyword["def"] if module else []
        return any(header.defines and is_test(header.defines) for header in functions)

    def surrounding_files(self) -> list[str]:
        """Return the test code of the targets, and of the projects that they stand in."""
        roots = {self.layout.pytest.folder or self.layout.root}
        if is_within(self.layout.root, os.getcwd()) and not self.pytest_targets():
            roots.add(os.curdir)
        around = Discovery(self.layouts, []).find(roots, force_exclude=False)
        return sorted({*self.files, *around})

    @contextmanager
    def pytest(self, setup: Setup) -> Iterator[Pytest]:
        # A path that begins with a dash must not be taken for an option.
        targets = [
            os.path.join(os.curdir, target) if target.startswith("-") else target
            for target in self.pytest_targets()
        ]
        arguments = (*targets, *self.request.pytest_arguments)
        command = Command(self._interpreter(), arguments, self.request.timeout)
        with TemporaryDirectory(prefix="reactlint-") as scratch:
            yield Pytest(command, setup, Path(scratch), self._interrupts, Progress())

    def _interpreter(self) -> str:
        """Return the project's Python. A link is not resolved, as it selects an environment."""
        chosen = self.request.python
        if chosen is None:
            own = sys.executable if find_spec("pytest") else shutil.which("python3")
            return self.layout.environment.interpreter() or own or sys.executable
        if not (found := shutil.which(chosen)):
            raise ReactlintError(f"--python: {chosen} is not a program")
        return os.path.abspath(found)

    def note_collection_errors(self, pytest: Pytest) -> None:
        """Note the files that pytest could not import, or raise an error if no test is left."""
        problems = [
            f"pytest cannot collect {shown_path(event['file'])}: {event['message']}"
            for event in pytest.uncollected
            if event["failed"]
        ]
        if problems and not pytest.tests:
            raise ReactlintError(f"{problems[0]} (under {pytest.command.python})")
        self.notes += problems


def path_of(target: str) -> str:
    """Return the path in a pytest node id."""
    return target.partition("::")[0]
