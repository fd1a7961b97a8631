"""Finds everything that prepares a test: its marks, its fixtures and its hooks."""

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

# pytest-asyncio and anyio request these on behalf of every async test.
_LOOP_FIXTURES = ("event_loop_policy", "event_loop", "anyio_backend")


class SetUp(NamedTuple):
    """A function, together with the fixtures and hooks that run before it."""

    function: Scope
    """The test, or the outermost function around the code that was asked about."""
    before: tuple[Scope, ...]
    """The fixtures and hooks, in the order in which they run."""

    def uses(self, names: Container[str]) -> bool:
        """Return True if the test uses a fixture, mark, module or definition of such a name."""
        return any(
            any(name in names for name in requested_by(scope)) or _statements_using(scope, names)
            for scope in self._scopes()
        )

    def statements_using(self, names: Container[str]) -> list[Statement]:
        """Return the statements and decorators that refer to one of the names."""
        return [use for scope in self._scopes() for use in _statements_using(scope, names)]

    def patches(self, name: str) -> list[Patch]:
        """Return each place where the test, its set-up or their helpers replace an attribute."""
        own = [*self.before, self.function]
        nested = (header.defines for header in self.function.statements if header.keyword == "def")
        helpers = (helper for scope in own for helper in _helpers_mentioning(scope, name))
        scopes = filter(None, (*own, *nested, *helpers))
        return list(dict.fromkeys(patch for scope in scopes for patch in patches_in(scope, name)))

    def _scopes(self) -> Iterator[Scope]:
        yield self.function
        for function in self.before:
            yield function
            yield from _test_code_called_by(function)


@query()
def set_up_of(scope: Scope) -> SetUp:
    """Return what runs before a function. Only a test has fixtures, and any method has hooks."""
    enclosing = (
        outer for outer in scope.outward() if outer.is_function and not is_describe_block(outer)
    )
    function = [scope, *enclosing][-1]
    loops = (find_fixture(function, name) for name in _LOOP_FIXTURES)
    fixtures = fixtures_used(function) if is_test(function) else []
    before = dict.fromkeys([*filter(None, loops), *fixtures, *_hooks_for(function)])
    return SetUp(function, tuple(earlier for earlier in before if earlier is not function))


def _hooks_for(function: Scope) -> Iterator[Scope]:
    owner = function.parent if function.parent and function.parent.is_class else None
    classes = [cls.scope for cls in lineage(owner) if cls.scope] if owner else []
    for hook in hooks.SET_UP:
        for scope in (*classes, function.module.scope):
            if found := [binder.defines for binder in binders_of(scope, hook) if binder.defines]:
                yield found[-1]  # The hooks that it overrides run through `super()`.
                break


@query(on_cycle=[])
def _test_code_called_by(function: Scope) -> list[Scope]:
    """Return the classes and functions in test code that a function calls."""
    calls = (call for statement in function.statements for call in calls_in(statement))
    callees = filter(None, (callee_of(call).scope for call in calls))
    is_test_code = function.module.project.is_test_code
    return [callee for callee in callees if callee.header and is_test_code(callee.module.path)]


def _helpers_mentioning(function: Scope, name: str) -> Iterator[Scope]:
    for helper in _test_code_called_by(function):
        if helper.is_function and helper.module.text.find(name, *helper.offsets) >= 0:
            yield helper


@query(on_cycle=[])
def _statements_using(function: Scope, names: Container[str]) -> list[Statement]:
    return [
        statement
        for word in _spellings(function.module, names)
        for statement in function.module.scope.mentioning(word)
        if _applies_to(statement, function) and _refers_to(statement, word)
    ]


def _applies_to(statement: Statement, function: Scope) -> bool:
    """Return True if a statement is in a function, decorates it, or runs in a scope around it."""
    scopes = list(function.outward())
    if function.header and function.header.contains(statement):
        return True
    if statement.keyword == "@" or statement.defines:
        return any(statement is scope.header or statement in scope.decorators for scope in scopes)
    return statement.scope in scopes


@query()
def _spellings(module: Module, names: Container[str]) -> list[str]:
    """Return the module's words that are among the names, or are imported from one of them."""
    imports = (
        import_ for statement in module.mentioning("import") for import_ in statement.imports
    )
    imported = [
        import_.binds
        for import_ in imports
        if any(part in names for part in (*import_.module.split("."), import_.member))
    ]
    return sorted({*imported, *(word for word in module.words if word in names)})


def _refers_to(statement: Statement, word: str) -> bool:
    """Return True if a statement uses a word as more than a local variable or a keyword."""
    if statement.imports:
        return False
    if any(
        last_name(attribute.node) == word for attribute in Site.of(statement).find(cst.Attribute)
    ):
        return True
    functions = (scope for scope in statement.scope.outward() if scope.is_function)
    binders = (binder for function in functions for binder in binders_of(function, word))
    return word in statement.reads and all(binder.imports or binder.defines for binder in binders)
