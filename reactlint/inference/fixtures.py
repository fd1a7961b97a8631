"""pytest's fixtures, found in pytest's own order."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

import libcst as cst

from reactlint.base.errors import ReactlintError
from reactlint.config.settings import read_toml, table_at
from reactlint.inference import (
    calls,
    decorators,
    functions,
    imports,
    infer,
    library,
    members,
    names,
    parameters,
)
from reactlint.inference.values import UNKNOWN, Kind, Value
from reactlint.syntax.bindings import STAR_IMPORT, bindings
from reactlint.syntax.tree import Module, Scope

if TYPE_CHECKING:
    from reactlint.inference.project import Project

_RENAMED = re.compile(r"\bname\s*=\s*[\"'](\w+)")
_AUTOUSE = re.compile(r"\bautouse\s*=\s*True")
_QUOTED = re.compile(r"[\"']([\w., ]+)[\"']")


def is_fixture(function: Scope) -> bool:
    return any(name.endswith("fixture") for name in decorators.decorator_names(function))


def is_test(function: Scope) -> bool:
    if is_test not in function.memo:
        patterns = function.module.project.layout.pytest.python_functions
        is_named = function.name.startswith("test") or any(
            fnmatchcase(function.name, f"{it}*") for it in patterns
        )
        depth = sum(scope.is_function for scope in function.outward())
        function.memo[is_test] = (
            is_named and function.is_function and depth == 1 and not is_fixture(function)
        )
    return bool(function.memo[is_test])


def supplied(function: Scope, name: str) -> Value:
    """What pytest passes to a test or a fixture for one parameter."""
    if not (is_test(function) or is_fixture(function)) or _is_parametrized(function, name):
        return UNKNOWN
    if function.decorators and _is_given_arguments_by_decorator(function):
        return UNKNOWN
    if fixture := find_fixture(function, name):
        memo = fixture.module.project.memo
        return memo.recall(fixture.memo, supplied, UNKNOWN, _provided, fixture)
    description = library.result_of(f"pytest.Fixtures.{name}")
    return calls.described(description.split(), UNKNOWN, None) if description else UNKNOWN


def _is_given_arguments_by_decorator(function: Scope) -> bool:
    """To keep pytest from looking for fixtures, such a decorator has to replace the signature."""
    for line in function.decorators:
        node = line.tree.root if not line.code.startswith("@pytest") else None
        if isinstance(node, cst.Decorator):
            named = node.decorator.func if type(node.decorator) is cst.Call else node.decorator
            decorator = infer.value_of(line.site.at(named))
            is_function = decorator.kind is Kind.FUNCTION
            if is_function and decorator.scope and decorator.scope.mentioning("__signature__"):
                return True
    return False


def _is_parametrized(function: Scope, name: str) -> bool:
    for scope in function.outward():
        for line in scope.decorators:
            if "parametrize" in line.code and "indirect" not in line.code and name in line.text:
                node = line.tree.root
                call = node.decorator if isinstance(node, cst.Decorator) else None
                if isinstance(call, cst.Call) and call.args:
                    listed = re.findall(r"\w+", line.site.at(call.args[0].value).text)
                    if name in listed:
                        return True
    return False


def _provided(fixture: Scope) -> Value:
    value = functions.result_of(functions.undecorated(fixture), None)
    if functions.is_generator(fixture):
        return value.within()
    return infer.awaited(value) if fixture.is_async else value


def find_fixture(requester: Scope, name: str) -> Scope | None:
    """A fixture that requests its own name gets the one that it overrides."""
    for scope in _places(requester):
        found = scope.module.project.memo.recall(
            scope.memo, (find_fixture, name), None, _offered, scope, name
        )
        if found and found is not requester:
            return found
    return None


def fixtures_used(test: Scope) -> list[Scope]:
    """Every fixture that runs for a test, each after those that it requests."""
    ordered: dict[Scope, None] = {}
    entered: set[Scope] = set()

    def visit(requester: Scope, wanted: list[str]) -> None:
        for name in wanted:
            fixture = find_fixture(test, name)
            if fixture in entered:
                fixture = find_fixture(requester, name)
            if fixture and fixture not in entered:
                entered.add(fixture)
                visit(fixture, parameters.parameter_names(fixture))
                ordered[fixture] = None

    automatic = [
        name
        for scope in reversed(list(_places(test)))
        for name, fixture in _defined_in(scope).items()
        if any(_AUTOUSE.search(line.code) for line in fixture.decorators)
    ]
    named = [text for text in marks_of(test) if "usefixtures" in text]
    visit(test, [*automatic, *_QUOTED.findall(" ".join(named)), *parameters.parameter_names(test)])
    return list(ordered)


def marks_of(function: Scope) -> list[str]:
    """The text of every decorator and `pytestmark` that applies to a function."""
    found = []
    for scope in function.outward():
        found += [line.text for line in scope.decorators]
        if not scope.is_function:
            found += [line.text for line in bindings(scope).get("pytestmark", ())]
    return found


def _places(requester: Scope) -> Iterator[Scope]:
    for scope in requester.outward():
        if scope.is_class:
            yield from (cls.scope for cls in members.lineage(scope) if cls.scope)
    yield requester.module.scope
    yield from (module.scope for module in shared_modules(requester.module))


def conftests_of(module: Module) -> list[Module]:
    """Nearest first."""
    return module.project.memo.recall(module.scope.memo, conftests_of, [], _conftests, module)


def _conftests(module: Module) -> list[Module]:
    project = module.project
    return [it for it in map(project.module_at, project.conftest_paths(module.path)) if it]


def shared_modules(module: Module) -> list[Module]:
    """The `conftest.py` files above a module, nearest first, and then the plugins."""
    return module.project.memo.recall(module.scope.memo, shared_modules, [], _shared, module)


def _shared(module: Module) -> list[Module]:
    project = module.project
    found = list(conftests_of(module))
    options = " ".join(project.layout.pytest.addopts)
    wanted = [(module, name) for name in re.findall(r"(?:^| )-p ?([\w.]+)(?!\S)", options)]
    wanted += [(module, name) for name in project.recall(list[str](), _entry_points, project)]
    wanted[:0] = [(owner, name) for owner in (module, *found) for name in _plugin_names(owner)]
    for owner, name in wanted:
        plugin = imports.module_of(imports.import_module(owner, name))
        if plugin and plugin not in found:
            found.append(plugin)
            wanted += [(plugin, further) for further in _plugin_names(plugin)]
    return found


def _plugin_names(module: Module) -> list[str]:
    text = " ".join(line.text for line in bindings(module.scope).get("pytest_plugins", ()))
    return [name for names in _QUOTED.findall(text) for name in names.replace(",", " ").split()]


def _entry_points(project: Project) -> list[str]:
    """The project's own pytest plugins."""
    path = os.path.join(project.layout.root, "pyproject.toml")
    if b"pytest11" not in project.read(path):
        return []
    try:
        points = table_at(read_toml(path), "project", "entry-points", "pytest11")
    except ReactlintError:
        return []
    return [str(name) for name in points.values()] if isinstance(points, dict) else []


def _offered(scope: Scope, name: str) -> Scope | None:
    if found := _defined_in(scope).get(name):
        return found
    binders = bindings(scope)
    is_imported = any(binder.keyword == "from" for binder in binders.get(name, ()))
    if scope.header is None and (is_imported or STAR_IMPORT in binders):
        value = names.global_value(scope.module, name)
        if value and value.kind is Kind.FUNCTION and value.scope and is_fixture(value.scope):
            return value.scope
    return None


def _defined_in(scope: Scope) -> dict[str, Scope]:
    found: dict[str, Scope] | None = scope.memo.get(_defined_in)
    if found is None:
        found = scope.memo[_defined_in] = {}
        for line in scope.statements:
            if line.keyword == "@" and "fixture" in line.code:
                below = line.next
                while below and below.keyword == "@":
                    below = below.next
                if below and below.defines and is_fixture(below.defines):
                    renamed = _RENAMED.search(line.text)
                    found[renamed[1] if renamed else below.defines.name] = below.defines
    return found
