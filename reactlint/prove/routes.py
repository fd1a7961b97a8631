"""Find the tests that may reach some statements, by the names that lead to them.

Names only choose what is run. The run itself shows what is reached.
"""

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


class _Route(NamedTuple):
    """A name whose use may lead to one of the statements."""

    name: str
    home: Module
    is_member: bool = False
    is_automatic: bool = False
    """Whether tests use it without naming it, as they do an autouse fixture."""
    is_container: bool = False
    """Whether it is a class of which only some methods lead to a statement."""


def names_that_reach(statements: Iterable[Statement], modules: list[Module]) -> dict[str, set[str]]:
    """Return, for each file, the names of the tests, classes and fixtures that may reach them."""
    names: dict[str, set[str]] = defaultdict(set)
    queue = list({route for statement in statements for route in _routes_to(statement)})
    seen = set(queue)

    @cache
    def modules_that_see(home: Module, is_member: bool) -> list[Module]:
        return [module for module in modules if _can_see(module, home, is_member)]

    for route in queue:
        is_local = route.name == EVERY_TEST and _stem(route.home) != "conftest"
        for module in [route.home] if is_local else modules_that_see(route.home, route.is_member):
            uses = _statements_mentioning(module, route.name)
            if uses or route.is_automatic or module is route.home:
                names[module.path].update(() if route.is_container else [route.name])
            follow = _subclasses_and_aliases if route.is_container else _routes_to
            found = {further for use in uses for further in follow(use)} - seen
            seen |= found
            queue += found
    # A class may inherit its tests, its fixtures and its set-up from any module.
    members = {route.name for route in seen if route.is_member and not route.is_container}
    return {path: names_in_file | members for path, names_in_file in names.items()}


def _can_see(module: Module, home: Module, is_member: bool) -> bool:
    """Return True if code in `module` may use a name that is defined in `home`."""
    if module is home or (_stem(home) == "conftest" and is_within(module.path, home.folder)):
        return True
    if _stem(home) != "conftest" and not home.project.layout.is_test_file(home.path):
        return True  # It may be a plugin, or be exported again by another module.
    # A base class's test may call what a subclass defines.
    return _stem(home) in module.words or (is_member and _stem(module) in home.words)


def _stem(module: Module) -> str:
    return os.path.basename(module.path).removesuffix(".py")


def _statements_mentioning(module: Module, word: str) -> set[Statement]:
    """Return the statements that hold the word, also in a string, which may name a fixture."""
    if word not in module.text or not module.statements:
        return set()
    offsets = (match.start() for match in re.finditer(rf"\b{re.escape(word)}\b", module.text))
    located = ((module.statement_at(offset), offset) for offset in offsets)
    return {statement for statement, offset in located if offset < statement.end}


def _routes_to(statement: Statement) -> Iterator[_Route]:
    """Yield the names by which a statement comes to be run."""
    if function := outermost_function(statement):
        yield from _routes_to_function(function)
        return
    while statement.keyword == "@" and statement.next:
        statement = statement.next
    if statement.scope.is_class or statement.defines:
        yield from _classes_around(statement.defines or statement.scope, is_container=False)
    if statement.imports:
        yield from (_Route(alias, statement.module) for alias in _aliases_in(statement))
    elif not statement.defines:
        yield from (_Route(name, statement.module) for name in statement.binds)


def _routes_to_function(function: Scope) -> Iterator[_Route]:
    name, module, mark = function.name, function.module, fixture_mark(function)
    owner = function.parent if function.parent and function.parent.is_class else None
    is_hook = name in hooks.SET_UP or name.startswith(("__", "pytest_"))
    if owner:
        yield from _classes_around(owner, is_container=not is_hook)
    if mark:
        renamed, autouse = mark.argument(None, "name"), mark.argument(None, "autouse")
        for known_as in {name, str(constant(renamed)) if renamed else name}:
            yield _Route(known_as, module, bool(owner), autouse is not None and not owner)
    elif not is_hook:
        yield _Route(name, module, is_member=bool(owner))
    elif not owner:
        yield _Route(EVERY_TEST, module, is_automatic=True)


def _classes_around(cls: Scope, is_container: bool) -> Iterator[_Route]:
    for scope in cls.outward():
        if scope.is_class:
            only_contains = is_container or scope is not cls
            yield _Route(scope.name, scope.module, is_member=True, is_container=only_contains)


def _subclasses_and_aliases(statement: Statement) -> Iterator[_Route]:
    names = statement.binds if statement.keyword == "class" else _aliases_in(statement)
    return (_Route(name, statement.module, is_container=True) for name in names)


def _aliases_in(statement: Statement) -> list[str]:
    return [imported.alias for imported in statement.imports if imported.alias]
