"""Find a file's layout: its project, settings, pytest configuration and environment."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.files import is_within
from reactlint.config.environment import Environment, Environments
from reactlint.config.pytest_config import PytestConfig, find_pytest_config
from reactlint.config.settings import Names, Options, Settings, load_settings, read_toml

PROJECT_FILES = frozenset(["pyproject.toml", "setup.py", "setup.cfg"])
_ROOT_MARKERS = PROJECT_FILES | {"reactlint.toml", "pytest.ini", "tox.ini", ".git"}
_TEST_FOLDER = re.compile(r"(\w+[-_]|unit)?tests|test|tests[-_]\w+")


class Layout(NamedTuple):
    """Everything about a folder's surroundings that affects how its files are linted."""

    root: str
    """The root folder of the nearest project."""
    workspace: str
    """The root of the outermost project in the repository, which may hold other projects."""
    settings: Settings
    pytest: PytestConfig
    environment: Environment

    def is_test_file(self, path: str) -> bool:
        name = os.path.basename(path)
        return name == "tests.py" or _matches_as_pytest(path, self.pytest.python_files)

    def is_test_code(self, path: str) -> bool:
        """Return True for a test file, a `conftest.py`, or a support module in a test folder."""
        if self.is_test_file(path) or os.path.basename(path) == "conftest.py":
            return True
        if self.is_wait_helpers(os.path.dirname(path)):
            return False
        top = self.root if self.root == self.workspace else os.path.dirname(self.root)
        folders = os.path.dirname(path).removeprefix(top).split(os.sep)
        if path.startswith(top) and any(map(_TEST_FOLDER.fullmatch, folders)):
            return True
        return self.matches(path, self.settings.include)

    def is_wait_helpers(self, stem: str) -> bool:
        """Return True if this path, without a suffix, is the module that `wait-helpers` names."""
        name = self.settings.wait_helpers
        return bool(name) and stem.endswith(os.sep + name.replace(".", os.sep))

    def installed_name(self, path: str) -> str | None:
        """Return the dotted name of an installed file or folder, or None for the project's own."""
        environment = self.environment
        # An editable install that leads into the repository is the project's own code.
        is_own = is_within(path, self.workspace) and not environment.holds(path)
        return None if is_own else environment.name_of(path)

    def skips_folder(self, path: str) -> bool:
        """Return True if pytest's `norecursedirs` excludes the folder."""
        return _matches_as_pytest(path, self.pytest.norecursedirs)

    def matches(self, path: str, patterns: Names) -> bool:
        """Return True if a pattern matches the path.

        Patterns follow the rules of `.gitignore`, and start from the folder of the settings file.
        """
        if not patterns:
            return False
        base = os.path.join(os.path.dirname(self.settings.file), "")
        if not path.startswith(base):
            base = os.path.join(self.root, "")
        below = path.removeprefix(base)
        return bool(_compile_patterns(patterns, self.settings.file).match_file(below))


@cache
def _compile_patterns(lines: Names, file: str) -> Any:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(line.removeprefix("./") for line in lines)
    except (ValueError, re.error) as error:
        raise ReactlintError(f"{file}: {error}") from error


def _matches_as_pytest(path: str, patterns: Names) -> bool:
    name, slashed = os.path.basename(path), path.replace(os.sep, "/")
    return any(
        fnmatchcase(slashed, f"*/{pattern}") if "/" in pattern else fnmatchcase(name, pattern)
        for pattern in patterns
    )


def upward(folder: str, top: str = "") -> Iterator[str]:
    """Yield the folder and its parents, up to and including `top`."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if folder in (top, parent):
            return
        folder = parent


class Layouts:
    """Finds layouts, reading each folder and settings file once."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.names_in = cache(names_in)
        self._toml = cache(read_toml)
        self._settings_in = cache(self._read_settings)
        self._pytest_in = cache(
            lambda folder: find_pytest_config(folder, self.names_in(folder), self._toml)
        )
        self._environments = Environments(options)
        self.of_folder = cache(self._find)

    def of(self, path: str) -> Layout:
        return self.of_folder(os.path.dirname(path))

    def workspace_of(self, folder: str) -> str:
        """Return the `workspace` of the folder's layout, without reading any settings."""
        return self._roots(folder)[-1]

    def _within_repository(self, folder: str) -> list[str]:
        """Return the folder and its parents, up to the root of its git repository if it has one."""
        repository = next(
            (parent for parent in upward(folder) if ".git" in self.names_in(parent)), ""
        )
        return list(upward(folder, repository))

    def _roots(self, folder: str) -> list[str]:
        """Return the roots of the projects around a folder, nearest first."""
        roots = [parent for parent in self._within_repository(folder) if self._is_root(parent)]
        return roots or [self._guess_root(list(upward(folder)))]

    def _find(self, folder: str) -> Layout:
        roots, within = self._roots(folder), self._within_repository(folder)
        pytest = next(filter(None, map(self._pytest_in, within)), PytestConfig())
        settings = self._settings(list(upward(folder)))
        environment = self._environments.of(roots, settings)
        if environment.holds(folder):  # An installed package's own tests are being linted.
            environment = Environment()
        return Layout(roots[0], roots[-1], settings, pytest, environment)

    def _is_root(self, folder: str) -> bool:
        markers = self.names_in(folder) & _ROOT_MARKERS
        # Inside a package, `setup.py` is an ordinary module.
        return bool(markers - {"setup.py"} if "__init__.py" in self.names_in(folder) else markers)

    def _guess_root(self, folders: list[str]) -> str:
        """Return the likely root among a folder and its parents, when no project file marks it.

        The root is above the package and the test folder, and no lower than any `conftest.py`.
        """
        last = len(folders) - 1
        packages = ("__init__.py" in self.names_in(parent) for parent in folders)
        tests = (_TEST_FOLDER.fullmatch(os.path.basename(parent)) for parent in folders)
        heights = [
            next((height for height, found in enumerate(packages) if not found), last),
            next((height + 1 for height, found in enumerate(tests) if found), 0),
            *(
                height
                for height, parent in enumerate(folders)
                if "conftest.py" in self.names_in(parent)
            ),
        ]
        return folders[min(max(heights), last)]

    def _settings(self, folders: list[str]) -> Settings:
        if self._options.isolated:
            return Settings()
        if self._options.config:
            path = os.path.abspath(self._options.config)
            return load_settings(path, self._toml(path)) or Settings(path)
        return next(filter(None, map(self._settings_in, folders)), Settings())

    def _read_settings(self, folder: str) -> Settings | None:
        for name in ("reactlint.toml", "pyproject.toml"):
            if name in self.names_in(folder):
                path = os.path.join(folder, name)
                return load_settings(path, self._toml(path))
        return None


def names_in(folder: str) -> frozenset[str]:
    """Return the names in a folder, or none if it cannot be listed."""
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return frozenset()
