"""Which libraries a test can reach through its imports.

Rules about streams and stores would otherwise have to work out the value of every call.
"""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from reactlint.semantics.project import Project
from reactlint.syntax.tree import Module

MAX_MODULES_IN_REACH = 500
RX_PACKAGES = frozenset(["rx", "reactivex", "aioreactive"])

_IMPORT = re.compile(
    r"\n[ \t\f]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+import\b[ \t]*(\([^)]*|(?:.*\\\n)*.*)|import[ \t]+(.*))"
)
_PLUGINS = re.compile(r"pytest_plugins\b[^=\n]*=\s*(\[[^\]]*|\([^)]*|.*)")
_DOTTED = re.compile(r"[\w.]+")


class _Imports(NamedTuple):
    files: tuple[str, ...]
    packages: frozenset[str]


_NO_IMPORTS = _Imports((), frozenset())


def reaches(module: Module, packages: Collection[str]) -> bool:
    """Whether the module, a `conftest.py` above it, or what they import, imports one of these."""
    memo = module.project.memo
    found: frozenset[str] = memo.recall(module.scope.memo, reaches, frozenset(), _in_reach, module)
    return not found.isdisjoint(packages)


def reaches_rx(module: Module) -> bool:
    return not RX_PACKAGES.isdisjoint(module.words) or reaches(module, RX_PACKAGES)


def _in_reach(module: Module) -> frozenset[str]:
    project = module.project
    own = _scan(project, module.path, module.text)
    packages = set(own.packages)
    queue = list(dict.fromkeys([*project.conftest_paths(module.path), *own.files]))
    seen = set(queue)
    for count, path in enumerate(queue):
        if count == MAX_MODULES_IN_REACH:
            break
        found = project.recall(_NO_IMPORTS, _imports_of, project, path)
        packages |= found.packages
        if not seen.issuperset(found.files):
            queue += [file for file in found.files if file not in seen]
            seen.update(found.files)
    return frozenset(packages)


def _imports_of(project: Project, path: str) -> _Imports:
    text = project.read(path).decode("utf-8-sig", "replace")
    return _scan(
        project, path, text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    )


def _scan(project: Project, path: str, text: str) -> _Imports:
    wanted = []
    for dots, source, names, plain in _IMPORT.findall("\n" + text):
        if plain:
            wanted += [(0, name, "") for name in _DOTTED.findall(plain.partition("#")[0])]
        else:
            wanted.append((len(dots), source, names))
    if "pytest_plugins" in text:
        wanted += [(0, name, "") for name in _DOTTED.findall(" ".join(_PLUGINS.findall(text)))]
    stems: list[str] = []
    packages = set()
    for level, source, names in wanted:
        if not level:
            packages.add(source.partition(".")[0])
        if found := project.locate(path, source, level):
            stems += found
            if f"{os.path.basename(found[0])}/" in project.listing(os.path.dirname(found[0])):
                stems += [
                    it for name in _DOTTED.findall(names) for it in project.submodule(found, name)
                ]
    files = filter(None, map(project.file_of, dict.fromkeys(stems)))
    return _Imports(tuple(files), frozenset(packages))


def may_have_streams(module: Module) -> bool:
    return bool(module.project.settings.live_streams) or reaches_rx(module)
