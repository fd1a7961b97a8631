"""Everything that prepares a test: its marks, its fixtures and its hooks."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import libcst as cst

from reactlint.analysis.patches import Patch, patches_in
from reactlint.base.query import query
from reactlint.inference import callee_of, hooks, lineage
from reactlint.inference.collection import is_describe_block, is_test
from reactlint.inference.fixtures import find_fixture, fixtures_used, requested_by
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, calls_in
from reactlint.syntax.tree import Module, Scope, Statement

# pytest-asyncio and anyio ask for these on behalf of every async test.
_LOOP_FIXTURES = ("event_loop_policy", "event_loop", "anyio_backend")


class SetUp(NamedTuple):
    function: Scope
    """The test, or the outermost function around the code that was asked about."""
    before: tuple[Scope, ...]
    """The fixtures and hooks, in the order in which they run."""

    def uses(self, names: Container[str]) -> bool:
        """Whether it or its set-up refers to a fixture, mark, module or definition so named."""
        used = (it for function in self.before for it in (function, *_definitions_used(function)))
        return any(_refers_to(scope, names) for scope in (self.function, *used))

    def patches(self, name: str) -> list[Patch]:
        """Where it, its set-up or their helpers replace an attribute of this name."""
        nested = [line.defines for line in self.function.statements if line.keyword == "def"]
        own = [*self.before, self.function]
        helpers = (it for scope in own for it in _helpers_naming(scope, name))
        scopes = filter(None, (*own, *nested, *helpers))
        return list(dict.fromkeys(it for scope in scopes for it in patches_in(scope, name)))


@query()
def set_up_of(scope: Scope) -> SetUp:
    """Only a test has fixtures; a method also has the hooks of its class."""
    around = (
        outer for outer in scope.outward() if outer.is_function and not is_describe_block(outer)
    )
    function = [scope, *around][-1]
    loops = (find_fixture(function, name) for name in _LOOP_FIXTURES)
    fixtures = fixtures_used(function) if is_test(function) else []
    before = dict.fromkeys([*filter(None, loops), *fixtures, *_hooks_for(function)])
    return SetUp(function, tuple(it for it in before if it is not function))


def _hooks_for(function: Scope) -> Iterator[Scope]:
    owner = function.parent if function.parent and function.parent.is_class else None
    classes = [cls.scope for cls in lineage(owner) if cls.scope] if owner else []
    for hook in hooks.SET_UP:
        for scope in (*classes, function.module.scope):
            if found := [line.defines for line in binders_of(scope, hook) if line.defines]:
                yield found[-1]  # The ones it overrides run through `super()`.
                break


@query(on_cycle=[])
def _definitions_used(function: Scope) -> list[Scope]:
    """The classes and functions of the tests' own that it calls."""
    callees = (callee_of(call).scope for line in function.statements for call in calls_in(line))
    return [
        it for it in callees if it and it.header and it.module.project.is_test_code(it.module.path)
    ]


def _helpers_naming(function: Scope, name: str) -> Iterator[Scope]:
    for helper in _definitions_used(function):
        if helper.is_function and helper.module.text.find(name, *helper.offsets) >= 0:
            yield helper


@query(on_cycle=False)
def _refers_to(function: Scope, names: Container[str]) -> bool:
    if any(name in names for name in requested_by(function)):
        return True
    lines = (
        (line, word)
        for word in _spellings(function.module, names)
        for line in function.module.scope.mentioning(word)
    )
    return any(
        _applies_to(line, function) and _holds_a_reference(line, word) for line, word in lines
    )


def _applies_to(line: Statement, function: Scope) -> bool:
    """It is part of the function, decorates it, or runs in the class or module around it."""
    around = list(function.outward())
    if function.header and function.header.contains(line):
        return True
    if line.keyword == "@" or line.defines:
        return any(line is scope.header or line in scope.decorators for scope in around)
    return line.scope in around


@query()
def _spellings(module: Module, names: Container[str]) -> list[str]:
    """The module's words that are such names, or are imported from under one."""
    imports = (it for line in module.mentioning("import") for it in line.imports)
    imported = [
        it.binds
        for it in imports
        if any(part in names for part in (*it.module.split("."), it.member))
    ]
    return sorted({*imported, *(word for word in module.words if word in names)})


def _holds_a_reference(line: Statement, word: str) -> bool:
    """A local variable or a keyword may go by any name."""
    if line.imports:
        return False
    if any(last_name(it.node) == word for it in Site.of(line).find(cst.Attribute)):
        return True
    scopes = (scope for scope in line.scope.outward() if scope.is_function)
    binders = (binder for scope in scopes for binder in binders_of(scope, word))
    return word in line.reads and all(binder.imports or binder.defines for binder in binders)
