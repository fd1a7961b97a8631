"""What a test can reach through its imports, skimmed as text and never parsed.

Without it, every call's value would have to be worked out to learn that it is of no interest.
"""

import os
import re
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from reactlint.semantics.library import is_always_external
from reactlint.semantics.project import Project
from reactlint.syntax.tree import Module

MAX_MODULES_IN_REACH = 1000
RX_PACKAGES = frozenset(["rx", "reactivex", "aioreactive"])

_IMPORT = re.compile(
    r"\n[ \t\f]*+(?:from[ \t]+(\.*)([\w.]*)[ \t]+import\b[ \t]*(\([^)]*|(?:.*\\\n)*.*)"
    r"|import[ \t]+(.*))"
)
_PLUGINS = re.compile(r"pytest_plugins\b[^=\n]*=\s*(\[[^\]]*|\([^)]*|.*)")
_FUNCTION = re.compile(r"def (\w+)[(\[]")
_ATTRIBUTE = re.compile(r"\.(\w++)(?::[^\n]| = )")
_MEMBER = re.compile(r"\n(?:    )?(\w++)(?::[^\n]| = )")
_DOTTED = re.compile(r"[\w.]+")


class Skim:
    """One file: its text, and the project's files and the packages that it imports."""

    def __init__(self, text: str, files: tuple[str, ...], packages: frozenset[str]) -> None:
        self.text, self.files, self.packages = text, files, packages

    @cached_property
    def functions(self) -> dict[str, list[int]]:
        """Where each name follows a `def`."""
        found: dict[str, list[int]] = {}
        for match in _FUNCTION.finditer(self.text):
            found.setdefault(match[1], []).append(match.start())
        return found

    @cached_property
    def attributes(self) -> frozenset[str]:
        """The names that are assigned as attributes, or in a class or module."""
        return frozenset(_ATTRIBUTE.findall(self.text) + _MEMBER.findall(self.text))


class Reach(NamedTuple):
    skims: dict[str, Skim]
    packages: frozenset[str]
    is_complete: bool


_NOTHING = Skim("", (), frozenset())


def reach_of(module: Module) -> Reach:
    """The module, each `conftest.py` above it, and what they import, nearest first."""
    unknown = Reach({}, frozenset(), False)
    return module.project.memo.recall(module.scope.memo, reach_of, unknown, _reach, module)


def reaches(module: Module, packages: Collection[str]) -> bool:
    return not reach_of(module).packages.isdisjoint(packages)


def reaches_rx(module: Module) -> bool:
    return reaches(module, RX_PACKAGES)


def may_have_streams(module: Module) -> bool:
    return bool(module.project.settings.live_streams) or reaches_rx(module)


def _reach(module: Module) -> Reach:
    project = module.project
    skims = {module.path: _skim(project, module.path, module.text)}
    queue = [*project.conftest_paths(module.path), *skims[module.path].files]
    seen = {module.path, *queue}
    for path in queue:
        if len(skims) == MAX_MODULES_IN_REACH:
            break
        if path not in skims:
            found = skims[path] = project.recall(_NOTHING, _skim_file, project, path)
            if not seen.issuperset(found.files):
                queue += [file for file in found.files if file not in seen]
                seen.update(found.files)
    packages = frozenset[str]().union(*(skim.packages for skim in skims.values()))
    return Reach(skims, packages, len(skims) == len(seen))


def _skim_file(project: Project, path: str) -> Skim:
    text = project.read(path).decode("utf-8-sig", "replace")
    return _skim(project, path, re.sub(r"\r\n?", "\n", text) if "\r" in text else text)


def _skim(project: Project, path: str, text: str) -> Skim:
    wanted = []
    for dots, source, names, plain in _IMPORT.findall("\n" + text):
        if plain:
            wanted += [(0, name, "") for name in _DOTTED.findall(plain.partition("#")[0])]
        else:
            wanted.append((len(dots), source, names))
    if "pytest_plugins" in text:
        wanted += [(0, name, "") for name in _DOTTED.findall(" ".join(_PLUGINS.findall(text)))]
    files: list[str | None] = []
    packages = set()
    for level, source, names in wanted:
        if not level:
            packages.add(package := source.partition(".")[0])
            if is_always_external(package):
                continue
        stems = project.locate(path, source, level)
        file = project.file_of(stems[0]) if stems else None
        files.append(file)
        if stems and (file is None or "__init__" in os.path.basename(file)):
            parts = (it for name in _DOTTED.findall(names) for it in project.submodule(stems, name))
            files += map(project.file_of, parts)
    return Skim(text, tuple(filter(None, dict.fromkeys(files))), frozenset(packages))
