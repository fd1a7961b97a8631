"""The test code that a command is about, and the pytest that runs it."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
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
from reactlint.prove.probe.events import EVERY_TEST
from reactlint.prove.progress import Progress
from reactlint.prove.routes import names_that_reach
from reactlint.prove.runner import Command, Pytest, Setup
from reactlint.prove.trials import Event, Function
from reactlint.run.changes import changes_since, repository_top
from reactlint.run.discovery import Discovery
from reactlint.syntax.outline import read_module
from reactlint.syntax.tree import Module, Scope, Statement


class Request(NamedTuple):
    """What every mode takes from the command line."""

    targets: tuple[str, ...]
    """Paths and pytest node ids."""
    pytest_arguments: tuple[str, ...]
    python: str | None
    repeat: int
    timeout: float | None
    changed_since: str | None


class Suite:
    def __init__(self, request: Request, layouts: Layouts, interrupts: Interrupts) -> None:
        self.request, self.layouts, self._interrupts = request, layouts, interrupts
        self.notes: list[str] = []
        self.originals: dict[str, bytes] = {}
        """The content of each file that has been read."""
        self._project = cache(Project)
        self.surrounding_files = cache(self._find_surrounding_files)
        self.module = cache(self._read)
        paths = [path_of(target) for target in request.targets] or [os.curdir]
        self.files = Discovery(layouts, self.notes).find(paths, force_exclude=False)
        """The test code in the targets."""
        if not self.files:
            raise ReactlintError(f"no test files in {', '.join(paths)}")
        self.layout = layouts.of_folder(os.path.commonpath(map(os.path.dirname, self.files)))
        self.changed_tests = self._find_changed_tests()
        """The tests that are new or changed, or None without `--changed-since`."""

    def _find_changed_tests(self) -> dict[Function, Scope] | None:
        if self.request.changed_since is None:
            return None
        top = repository_top(os.path.dirname(os.path.realpath(self.files[0])))
        changes = changes_since(self.request.changed_since, top)
        changed = [path for path in self.files if changes.hunks(os.path.realpath(path)) != []]
        return {
            key: test
            for module in self.modules(changed)
            for key, test in functions_in(module, only_tests=True).items()
            if changes.touch(key[0], *_lines_of(test))
        }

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
        return module is not None and bool(functions_in(module, only_tests=True))

    def _find_surrounding_files(self) -> list[str]:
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

    def survey(self, pytest: Pytest, names: dict[str, set[str]] | None = None) -> None:
        """Run the tests once as they are. `names` narrows them, as for `Pytest.survey`."""
        if names is None and self.changed_tests:
            # Other files need not be imported, unless they may inherit a changed test.
            headers = [test.header for test in self.changed_tests.values() if test.header]
            modules = self.modules(self.surrounding_files())
            names = {path: {EVERY_TEST} for path in names_that_reach(headers, modules)}
        pytest.survey(names, self.changed_tests)
        self._note_collection_errors(pytest)

    @property
    def is_narrowed(self) -> bool:
        """Return True if only some of the tests in the target files were asked for."""
        has_node_ids = any("::" in target for target in self.request.targets)
        return has_node_ids or self.changed_tests is not None

    def partly_run(self, pytest: Pytest) -> set[Function]:
        """Return the functions that may have parameters which were not selected."""
        named = {target.partition("::")[2] for target in self.request.targets if "[" in target}
        chosen = (test for test in pytest.tests if test.partition("::")[2] in named)
        return pytest.deselected | {tuple(pytest.tests[test]["function"]) for test in chosen}

    def files_of_tests(self) -> list[str]:
        """Return the files that define the tests to run."""
        if self.changed_tests is None:
            return self.files
        return sorted({test.module.path for test in self.changed_tests.values()})

    @cached_property
    def _test_code(self) -> dict[str, str]:
        """The path by which reactlint knows each file of test code, by its real path."""
        return {os.path.realpath(path): path for path in self.surrounding_files()}

    def real_test_files(self) -> list[str]:
        return list(self._test_code)

    def is_test_code(self, path: str) -> bool:
        return os.path.realpath(path) in self._test_code

    def is_in_project(self, path: str) -> bool:
        is_inside = is_within(os.path.realpath(path), os.path.realpath(self.layout.workspace))
        return is_inside and "site-packages" not in path.split(os.sep)

    def statement_at(self, path: str, line: int) -> Statement | None:
        """Return the statement at a line that the probe has reported."""
        path = self._test_code.get(os.path.realpath(path), os.path.abspath(path))
        module = self.module(path) if path.endswith(".py") and os.path.isfile(path) else None
        if not (module and module.statements and 0 < (line or 0) < len(module.line_starts)):
            return None
        return module.statement_at(module.line_starts[line] - 1)

    def definition_of(self, test: Event) -> Statement | None:
        """Return the `def` of a test that the probe has described."""
        path, name = test["function"]
        module = self.module(self._test_code[path]) if path in self._test_code else None
        function = functions_in(module, only_tests=False).get((path, name)) if module else None
        return function.header if function else None

    def _note_collection_errors(self, pytest: Pytest) -> None:
        """Note the files that pytest could not import, or raise an error if no test is left."""
        problems = [
            f"pytest cannot collect {shown_path(event['file'])}: {event['message']}"
            for event in pytest.uncollected
            if event["failed"]
        ]
        if problems and not pytest.tests:
            raise ReactlintError(f"{problems[0]} (under {pytest.command.python})")
        self.notes += problems


def functions_in(module: Module, only_tests: bool) -> dict[Function, Scope]:
    """Return the module's functions. With `only_tests`, those inside a test are left out."""
    path, found = os.path.realpath(module.path), dict[Function, Scope]()
    last_test: Statement | None = None
    for header in module.by_keyword["def"]:
        function = header.defines
        is_nested = last_test is not None and last_test.contains(header)
        if function and (not only_tests or (not is_nested and is_test(function))):
            found[path, function.dotted_name], last_test = function, header
    return found


def _lines_of(function: Scope) -> tuple[int, int]:
    """Return the first and the last line of a function, with its decorators."""
    assert function.header
    first = [*function.decorators, function.header][0]
    return first.line, function.module.position(function.offsets[1])[0]


def path_of(target: str) -> str:
    """Return the path in a pytest node id."""
    return target.partition("::")[0]
