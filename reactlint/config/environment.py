"""Find the Python environment of a project's installed packages. It is read, and never run."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.files import is_within, mirrored_path, stem_of
from reactlint.config import site_packages
from reactlint.config.settings import Names, Options, Settings

STUBS = "-stubs"

_USUAL_NAMES = (".venv", "venv")
# pre-commit and prek leave one of these in each environment that they make for a hook.
_HOOK_MARKERS = (".install_state_v1", ".install_state_v2", ".prek-hook.json")
_INTERPRETERS = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")


class Environment(NamedTuple):
    """The places of installed packages.

    It is plain data, so that anything cached by layout is recomputed when the environment changes.
    """

    prefix: str = ""
    """The environment's root folder, or "" if there is no environment."""
    site_folders: Names = ()
    editable_folders: Names = ()
    """The folders that editable installs add to `sys.path`."""
    editable_modules: tuple[tuple[str, str], ...] = ()
    """The dotted name of each editable module, with its path without a suffix."""
    pytest_plugins: tuple[tuple[str, str], ...] = ()
    """The name and the module of each installed pytest plugin."""
    notes: Names = ()
    """Notes on any environment that the project points to, but that could not be used."""

    @property
    def folders(self) -> Names:
        return (*self.site_folders, *self.editable_folders)

    def interpreter(self) -> str | None:
        """Return the path of the environment's Python, or None.

        Links are not resolved, because the link is what selects a virtual environment.
        """
        paths = (os.path.join(self.prefix, *name.split("/")) for name in _INTERPRETERS)
        return next(filter(os.path.isfile, paths), None) if self.prefix else None

    def holds(self, path: str) -> bool:
        """Return True if the path is inside one of the `site-packages` folders."""
        return any(is_within(path, folder) for folder in self.site_folders)

    def offers(self, package: str) -> bool:
        """Return True if a top-level package, or its stubs, is installed."""
        names = (package, f"{package}.py", f"{package}.pyi", package + STUBS)
        paths = (os.path.join(folder, name) for folder in self.folders for name in names)
        mapped = (name.partition(".")[0] for name, _ in self.editable_modules)
        return package in mapped or any(map(os.path.exists, paths))

    def name_of(self, path: str) -> str | None:
        """Return the dotted name under which a file or folder is imported, or None."""
        stem = stem_of(path)
        for name, place in (*self.editable_modules, *(("", folder) for folder in self.folders)):
            if is_within(stem, place):
                steps = [name, *stem.removeprefix(place).split(os.sep)]
                return ".".join(step.removesuffix(STUBS) for step in steps if step)
        return None


class Environments:
    """Finds environments, reading each once."""

    def __init__(self, options: Options) -> None:
        self._option, self._mirror = options.environment, options.mirror
        self._environment_at = cache(self._read)

    def of(self, roots: Iterable[str], settings: Settings) -> Environment:
        """Return the environment that the options or settings name, or else the one discovered.

        `roots` are the root of the project and those of the projects around it, nearest first.
        """
        choice = settings.environment if self._option is None else self._option
        if choice is False:
            return Environment()
        if choice is True:
            return self._discover(roots)
        is_from_settings = self._option is None
        path = settings.locate(choice) if is_from_settings else os.path.abspath(choice)
        found = self._environment_at(path)
        if not found.prefix:
            source = f"{settings.file}: `environment`" if is_from_settings else "--environment"
            advice = "name a virtual environment, its Python, or `false`"
            raise ReactlintError(f"{source}: {_why_unusable(path)}; {advice}")
        return found

    def _discover(self, roots: Iterable[str]) -> Environment:
        """Return the first environment in the usual places, or an empty one."""
        active = [found for found in map(self._environment_at, _activated()) if found.prefix]
        notes: Names = ()
        for place in (os.path.join(root, name) for root in roots for name in _USUAL_NAMES):
            if (found := self._environment_at(place)).prefix:
                # Under `uv run --with`, the active environment is this one with more packages.
                same = (other for other in active if other.prefix == found.prefix)
                return next(same, found)._replace(notes=notes)
            if _redirect_in(place) and not active:
                notes += (f"{_why_unusable(place)}; its packages are not read",)
        return active[0] if active else Environment(notes=notes)

    def _read(self, path: str) -> Environment:
        """Return the environment at this path, or an empty one.

        The copy of the merge base that `--changed-since` lints uses today's environment, with its
        editable installs redirected into the copy.
        """
        prefix = _prefix_of(path.removeprefix(self._mirror))
        folders = site_packages.folders_of(prefix)
        if not folders:
            return Environment()
        paths, modules = site_packages.editable_installs(folders)
        return Environment(
            site_packages.extended_by(prefix) or prefix,
            folders,
            tuple(map(self._mirrored, paths)),
            tuple((name, self._mirrored(stem)) for name, stem in modules),
            tuple(site_packages.pytest_plugins((*folders, *paths))),
        )

    def _mirrored(self, path: str) -> str:
        return mirrored_path(self._mirror, os.path.realpath(path)) if self._mirror else path


def _activated() -> Iterator[str]:
    """Yield the activated environments, except conda's base and any made for a git hook."""
    variables = os.environ
    conda = variables.get("CONDA_PREFIX", "")
    is_base = variables.get("CONDA_DEFAULT_ENV") == "base" or _holds_any(conda, ["condabin"])
    for prefix in (variables.get("VIRTUAL_ENV"), "" if is_base else conda):
        if prefix and not _holds_any(prefix, _HOOK_MARKERS):
            yield os.path.abspath(prefix)


def _holds_any(folder: str, names: Iterable[str]) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in names)


def _redirect_in(path: str) -> str:
    """Return the path that a `.venv` file names (PEP 832), or "" if this is no such file."""
    lines = site_packages.lines_of(path) if os.path.basename(path) == ".venv" else []
    target = lines[0].strip() if lines and "\0" not in lines[0] else ""
    return target and os.path.normpath(os.path.join(os.path.dirname(path), target))


def _why_unusable(path: str) -> str:
    target = _redirect_in(path)
    problem = "has no site-packages" if os.path.exists(target or path) else "does not exist"
    return f"{path} names {target}, which {problem}" if target else f"{path} {problem}"


def _prefix_of(path: str) -> str:
    """Return the environment that a folder, an interpreter or a `.venv` file stands for."""
    if not os.path.isfile(path):
        return path
    if os.path.basename(path) in _USUAL_NAMES:
        return _redirect_in(path) or path
    folder = os.path.dirname(path)
    return os.path.dirname(folder) if os.path.basename(folder) in ("bin", "Scripts") else folder
