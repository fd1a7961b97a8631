"""The Python environment whose installed packages a project imports. It is read, and never run."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.files import is_within, placed, stem_of
from reactlint.config import site_packages
from reactlint.config.settings import Names, Options, Settings

STUBS = "-stubs"

_USUAL_NAMES = (".venv", "venv")
_INTERPRETERS = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")


class Environment(NamedTuple):
    """Plain data, so that whatever is keyed by a layout follows a change to it."""

    prefix: str = ""
    """Empty where there is no environment."""
    site_folders: Names = ()
    editable_folders: Names = ()
    """Further folders that imports start from."""
    editable_modules: tuple[tuple[str, str], ...] = ()
    """Dotted names, each with its path without a suffix."""
    pytest_plugins: tuple[tuple[str, str], ...] = ()
    """The name and the module of each."""

    @property
    def folders(self) -> Names:
        return (*self.site_folders, *self.editable_folders)

    def interpreter(self) -> str | None:
        """The path of its Python. It is not resolved, as the link is what selects a venv."""
        paths = (os.path.join(self.prefix, *it.split("/")) for it in _INTERPRETERS)
        return next(filter(os.path.isfile, paths), None) if self.prefix else None

    def holds(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self.site_folders)

    def offers(self, package: str) -> bool:
        """Whether a top-level package, or its stubs, is installed."""
        names = (package, f"{package}.py", f"{package}.pyi", package + STUBS)
        paths = (os.path.join(folder, name) for folder in self.folders for name in names)
        mapped = (name.partition(".")[0] for name, _ in self.editable_modules)
        return package in mapped or any(map(os.path.exists, paths))

    def name_of(self, path: str) -> str | None:
        """The dotted name by which a file or folder is imported from it."""
        stem = stem_of(path)
        for name, place in (*self.editable_modules, *(("", it) for it in self.folders)):
            if is_within(stem, place):
                steps = [name, *stem.removeprefix(place).split(os.sep)]
                return ".".join(step.removesuffix(STUBS) for step in steps if step)
        return None


class Environments:
    """Finds environments, reading each once."""

    def __init__(self, options: Options) -> None:
        self._option, self._mirror = options.environment, options.mirror
        self._at = cache(self._read)

    def of(self, roots: Iterable[str], settings: Settings) -> Environment:
        """`roots` are those of a project and of the projects around it, nearest first."""
        choice = settings.environment if self._option is None else self._option
        if choice is False:
            return Environment()
        if choice is True:
            return next(
                (it for it in map(self._at, _usual_places(roots)) if it.prefix), Environment()
            )
        is_set = self._option is None
        path = settings.locate(choice) if is_set else os.path.abspath(choice)
        found = self._at(path)
        if not found.prefix:
            source = f"{settings.file}: `environment`" if is_set else "--environment"
            problem = "has no site-packages" if os.path.exists(path) else "does not exist"
            raise ReactlintError(
                f"{source}: {path} {problem}; name a virtual environment, its Python, or `false`"
            )
        return found

    def _read(self, path: str) -> Environment:
        """A mirror of the past has today's environment, whose editable installs lead into it."""
        prefix = _prefix_of(path.removeprefix(self._mirror))
        folders = site_packages.folders_of(prefix)
        if not folders:
            return Environment()
        paths, modules = site_packages.editable_installs(folders)
        return Environment(
            prefix,
            folders,
            tuple(map(self._mirrored, paths)),
            tuple((name, self._mirrored(stem)) for name, stem in modules.items()),
            tuple(site_packages.pytest_plugins((*folders, *paths))),
        )

    def _mirrored(self, path: str) -> str:
        return placed(self._mirror, os.path.realpath(path)) if self._mirror else path


def _usual_places(roots: Iterable[str]) -> Iterator[str]:
    yield from (os.path.join(root, name) for root in roots for name in _USUAL_NAMES)
    variables = os.environ
    # pre-commit activates the hook's own environment.
    if variables.get("VIRTUAL_ENV") and not variables.get("PRE_COMMIT"):
        yield os.path.abspath(variables["VIRTUAL_ENV"])
    if conda := variables.get("CONDA_PREFIX"):
        is_base = os.path.isdir(os.path.join(conda, "condabin"))
        if not is_base and variables.get("CONDA_DEFAULT_ENV") != "base":
            yield os.path.abspath(conda)


def _prefix_of(path: str) -> str:
    """The path itself, or the environment of an interpreter."""
    if not os.path.isfile(path):
        return path
    folder = os.path.dirname(path)
    return os.path.dirname(folder) if os.path.basename(folder) in ("bin", "Scripts") else folder
