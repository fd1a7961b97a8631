"""Sort the sleeps below some paths into suites, each with one pytest to run its tests."""

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.files import UnreadableSource, decode, is_within, read_bytes
from reactlint.base.findings import shown_path
from reactlint.config.layout import Layout, Layouts
from reactlint.config.project import Project
from reactlint.inference.collection import is_test
from reactlint.prove.routes import names_that_reach
from reactlint.prove.sites import Candidate, candidates_in, instrumented
from reactlint.run.collection import Collection
from reactlint.run.discovery import Discovery
from reactlint.syntax.outline import read_module
from reactlint.syntax.tree import Module


class Suite(NamedTuple):
    folder: str
    layout: Layout
    candidates: list[Candidate]
    originals: dict[str, bytes]
    sources: dict[str, str]
    """The files that hold the sleeps, instrumented."""
    names: dict[str, set[str]]
    """The files for pytest to collect, each with the names that its wanted tests go by."""
    named: set[str]
    """The files that the user has named."""


def suites_in(given: list[str], layouts: Layouts, notes: list[str]) -> Iterator[Suite]:
    paths = Discovery(layouts, notes).find(given, force_exclude=False)
    if not paths:
        raise ReactlintError(f"no test files in {', '.join(given)}")
    by_folder = defaultdict(list)
    for path in paths:
        by_folder[_folder_of(layouts.of(path))].append(path)
    project_of, originals = cache(Project), {}
    named = set(map(os.path.abspath, given))

    def read(files: list[str]) -> Iterator[Module]:
        for path in files:
            try:
                originals[path] = read_bytes(path)
                yield read_module(path, decode(originals[path])[0], project_of(layouts.of(path)))
            except UnreadableSource as error:
                notes.append(f"{shown_path(path)}: {error}")

    for folder, files in by_folder.items():
        layout, modules = layouts.of(files[0]), list(read(files))
        candidates = candidates_in(modules)
        notes += (_damage(it) for it in modules if it.damage)
        if not candidates:
            continue
        held = defaultdict(list)
        for candidate in candidates:
            held[candidate.sleep.call.module].append(candidate)
        sources = {module.path: instrumented(module, its) for module, its in held.items()}
        modules += read(
            [it for it in _test_code_in(folder, layout, layouts) if it not in originals]
        )
        names = names_that_reach((it.sleep.call.statement for it in candidates), modules)
        collected = {it.path for it in modules if it.path in names and _is_collected(it, named)}
        names = {path: names[path] for path in sorted(collected)}
        yield Suite(folder, layout, candidates, originals, sources, names, named)


def _folder_of(layout: Layout) -> str:
    return layout.pytest.folder or layout.root


def _damage(module: Module) -> str:
    line, problem = next(iter(module.damage.items()))
    return f"{shown_path(module.path)}:{line.line}: {problem}; a sleep there is not judged"


def _test_code_in(folder: str, layout: Layout, layouts: Layouts) -> list[str]:
    """Without the tests that `testpaths` leaves out."""
    starts = Collection(layouts, []).test_paths(layout.pytest) or [folder]
    return [
        path
        for path in Discovery(layouts, []).find([folder], force_exclude=False)
        if _folder_of(layouts.of(path)) == folder
        and (any(is_within(path, it) for it in starts) or not layout.is_test_file(path))
    ]


def _is_collected(module: Module, named: set[str]) -> bool:
    """A base class in a support module runs only through its subclasses."""
    if module.project.layout.is_test_file(module.path):
        return True
    is_offered = module.path in named or os.path.basename(module.path).startswith("test")
    return is_offered and any(it.defines and is_test(it.defines) for it in module.by_keyword["def"])


def interpreter_of(layout: Layout, option: str | None) -> str:
    """Not resolved, as the link is what selects a virtual environment."""
    if option is None:
        own = sys.executable if find_spec("pytest") else shutil.which("python3")
        return layout.environment.interpreter() or own or sys.executable
    if not (found := shutil.which(option)):
        raise ReactlintError(f"--python: {option} is not a program")
    return os.path.abspath(found)
