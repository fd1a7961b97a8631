"""What a test can reach through its imports, skimmed as text and never parsed.

Without it, every call's value would have to be worked out to learn that it is of no interest.
"""

import os
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from reactlint.inference.library import is_always_external
from reactlint.inference.project import Project
from reactlint.syntax.tree import Module

MAX_MODULES_IN_REACH = 1000
RX_PACKAGES = frozenset(["rx", "reactivex", "aioreactive"])

_IMPORTED = re.compile(r"import\b[ \t]*(\([^)]*|(?:.*\\\n)*.*)")
_BEFORE_IMPORT = re.compile(r"[ \t\f]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?")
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
    for path in islice(queue, MAX_MODULES_IN_REACH):
        skim = project.recall(_NOTHING, _skim_file, project, path)
        if not seen.issuperset(skim.files):
            queue += [file for file in skim.files if file not in seen]
            seen.update(skim.files)
    # The modules of a package import each other, so many of them have the same closure.
    paths, is_complete = frozenset(queue[:MAX_MODULES_IN_REACH]), len(queue) <= MAX_MODULES_IN_REACH
    return project.recall(Closure({}, False), _shared_closure, project, paths, is_complete)


def _shared_closure(project: Project, paths: frozenset[str], is_complete: bool) -> Closure:
    skims = {path: project.recall(_NOTHING, _skim_file, project, path) for path in sorted(paths)}
    return Closure(skims, is_complete)


def _skim_file(project: Project, path: str) -> Skim:
    text = project.read(path).decode("utf-8-sig", "replace")
    return _skim(project, path, re.sub(r"\r\n?", "\n", text) if "\r" in text else text)


def _skim(project: Project, path: str, text: str) -> Skim:
    wanted = list(_imports(text))
    if "pytest_plugins" in text:
        wanted += [(0, name, "") for name in _DOTTED.findall(" ".join(_PLUGINS.findall(text)))]
    files: list[str] = []
    packages, folder = set(), os.path.dirname(path)
    for level, source, names in wanted:
        package = "" if level else source.partition(".")[0]
        packages.add(package)
        if not is_always_external(package):
            files += project.recall(list[str](), _files, project, folder, level, source, names)
    return Skim(text, tuple(dict.fromkeys(files)), frozenset(packages))


def _imports(text: str) -> Iterator[tuple[int, str, str]]:
    """The level, the module and the imported names of each import."""
    for found in _IMPORTED.finditer(text):
        at = found.start()
        before = _BEFORE_IMPORT.fullmatch(text, text.rfind("\n", 0, at) + 1, at)
        if before and before[1] is None:
            yield from ((0, name, "") for name in _DOTTED.findall(found[1].partition("#")[0]))
        elif before:
            yield len(before[1]), before[2], found[1]


def _files(project: Project, folder: str, level: int, source: str, names: str) -> list[str]:
    stems = project.locate(os.path.join(folder, ""), source, level)
    files = [project.file_of(stems[0])] if stems else []
    if stems and (files[0] is None or "__init__" in os.path.basename(files[0])):
        parts = (it for name in _DOTTED.findall(names) for it in project.submodule(stems, name))
        files += map(project.file_of, parts)
    return [file for file in files if file]
