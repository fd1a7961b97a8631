"""What a test can reach through its imports, skimmed as text and never parsed.

Without it, every call's value would have to be worked out to learn that it is of no interest.
"""

import os
import re
from collections.abc import Collection
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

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
_HELPER = re.compile(r"\n([ \t]*+)(async )?def (?!test|__)(\w+)((?:.*+\n(?=\1[ \t)]|\n))*+.*)")
_ATTRIBUTE = re.compile(r"\.(\w++)(?::[^\n]| = )")
_MEMBER = re.compile(r"\n(?:    )?(\w++)(?::[^\n]| = )")
_DOTTED = re.compile(r"[\w.]+")


class Helper(NamedTuple):
    name: str
    is_async: bool
    text: str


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
    def helpers(self) -> list[Helper]:
        """Each function that is not a test."""
        found = _HELPER.findall("\n" + self.text)
        return [Helper(name, bool(is_async), text) for _, is_async, name, text in found]

    @cached_property
    def attributes(self) -> frozenset[str]:
        """The names that are assigned as attributes, or in a class or module."""
        return frozenset(_ATTRIBUTE.findall(self.text) + _MEMBER.findall(self.text))


class Closure:
    """A file and all that it imports. Many tests share one, and with it what is learnt from it."""

    def __init__(self, skims: dict[str, Skim], is_complete: bool) -> None:
        self.skims, self.is_complete = skims, is_complete
        self.packages = frozenset[str]().union(*(skim.packages for skim in skims.values()))
        self.memo: dict[object, Any] = {}


_NOTHING = Skim("", (), frozenset())


def reach_of(module: Module) -> list[Closure]:
    """The module itself, each `conftest.py` above it, and what they import."""
    return module.project.memo.recall(module.scope.memo, reach_of, [], _reach, module)


def reaches(module: Module, packages: Collection[str]) -> bool:
    return any(not closure.packages.isdisjoint(packages) for closure in reach_of(module))


def reaches_rx(module: Module) -> bool:
    return reaches(module, RX_PACKAGES)


def may_have_streams(module: Module) -> bool:
    return bool(module.project.settings.live_streams) or reaches_rx(module)


def _reach(module: Module) -> list[Closure]:
    project = module.project
    own = _skim(project, module.path, module.text)
    found = [Closure({module.path: own}, True)]
    for path in (*project.conftest_paths(module.path), *own.files):
        if not any(path in closure.skims for closure in found):
            found.append(project.recall(found[0], _closure, project, path))
    return found


def _closure(project: Project, start: str) -> Closure:
    queue, seen = [start], {start}
    skims = {}
    for path in islice(queue, MAX_MODULES_IN_REACH):
        skim = skims[path] = project.recall(_NOTHING, _skim_file, project, path)
        if not seen.issuperset(skim.files):
            queue += [file for file in skim.files if file not in seen]
            seen.update(skim.files)
    return Closure(skims, len(skims) == len(seen))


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
