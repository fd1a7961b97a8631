"""Which tests may reach a sleep. Words only choose what is run; the run shows what is reached."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from reactlint.base.files import is_within
from reactlint.engine.spans import outermost_function
from reactlint.inference import constant, hooks
from reactlint.inference.collection import fixture_mark
from reactlint.prove.probe.events import EVERY_TEST
from reactlint.syntax.tree import Module, Scope, Statement


class _Lead(NamedTuple):
    """A name whose use may lead to a sleep."""

    name: str
    home: Module
    is_member: bool = False
    is_automatic: bool = False
    is_holder: bool = False
    """A class, only some of whose methods lead on."""


def names_that_reach(sleeps: Iterable[Statement], modules: list[Module]) -> dict[str, set[str]]:
    """For each file, the names of the tests, classes and fixtures that may lead to a sleep."""
    names: dict[str, set[str]] = defaultdict(set)
    queue = list({lead for line in sleeps for lead in _leads_of(line)})
    seen = set(queue)

    @cache
    def viewers(home: Module, is_member: bool) -> list[Module]:
        return [it for it in modules if _can_see(it, home, is_member)]

    for lead in queue:
        is_local = lead.name == EVERY_TEST and _stem(lead.home) != "conftest"
        for module in [lead.home] if is_local else viewers(lead.home, lead.is_member):
            lines = _mentioning(module, lead.name)
            if lines or lead.is_automatic or module is lead.home:
                names[module.path].update(() if lead.is_holder else [lead.name])
            follow = _holders_of if lead.is_holder else _leads_of
            found = {it for line in lines for it in follow(line)} - seen
            seen |= found
            queue += found
    # A class may inherit its tests, its fixtures and its set-up from any module.
    members = {it.name for it in seen if it.is_member and not it.is_holder}
    return {path: own | members for path, own in names.items()}


def _can_see(module: Module, home: Module, is_member: bool) -> bool:
    if module is home or (_stem(home) == "conftest" and is_within(module.path, home.folder)):
        return True
    if _stem(home) != "conftest" and not home.project.layout.is_test_file(home.path):
        return True  # It may be a plugin, or be exported again by another module.
    # A base class's test may call what a subclass defines.
    return _stem(home) in module.words or (is_member and _stem(module) in home.words)


def _stem(module: Module) -> str:
    return os.path.basename(module.path).removesuffix(".py")


def _mentioning(module: Module, word: str) -> set[Statement]:
    """In strings too, as fixtures are asked for by them."""
    if word not in module.text or not module.statements:
        return set()
    found = re.finditer(rf"\b{re.escape(word)}\b", module.text)
    lines = ((module.statement_at(it.start()), it.start()) for it in found)
    return {line for line, offset in lines if offset < line.end}


def _leads_of(line: Statement) -> Iterator[_Lead]:
    """The names by which a statement comes to be run."""
    module = line.module
    if function := outermost_function(line):
        yield from _leads_of_function(function)
        return
    while line.keyword == "@" and line.next:
        line = line.next
    if line.scope.is_class or line.defines:
        yield from _classes_around(line.defines or line.scope, is_holder=False)
    if line.imports:
        yield from (_Lead(it.alias, module) for it in line.imports if it.alias)
    elif not line.defines:
        yield from (_Lead(name, module) for name in line.binds)


def _leads_of_function(function: Scope) -> Iterator[_Lead]:
    name, module, mark = function.name, function.module, fixture_mark(function)
    owner = function.parent if function.parent and function.parent.is_class else None
    is_called_unasked = name in hooks.SET_UP or name.startswith(("__", "pytest_"))
    if owner:
        yield from _classes_around(owner, is_holder=not is_called_unasked)
    if mark:
        renamed, autouse = (mark.argument(None, it) for it in ("name", "autouse"))
        for it in {name, str(constant(renamed)) if renamed else name}:
            yield _Lead(it, module, bool(owner), is_automatic=autouse is not None and not owner)
    elif not is_called_unasked:
        yield _Lead(name, module, is_member=bool(owner))
    elif not owner:
        yield _Lead(EVERY_TEST, module, is_automatic=True)


def _classes_around(cls: Scope, is_holder: bool) -> Iterator[_Lead]:
    for it in cls.outward():
        if it.is_class:
            yield _Lead(it.name, it.module, is_member=True, is_holder=is_holder or it is not cls)


def _holders_of(line: Statement) -> Iterator[_Lead]:
    """Subclasses, and other names for a class."""
    names = line.binds if line.keyword == "class" else [it.alias for it in line.imports if it.alias]
    return (_Lead(name, line.module, is_holder=True) for name in names)
