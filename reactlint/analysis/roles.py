"""Decides what role a function has: test, set-up, helper, background code or cleanup."""

from enum import Enum, auto
from typing import Any

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.analysis.references import references, references_from_tests
from reactlint.base.query import query
from reactlint.inference import hooks, lineage, value_of
from reactlint.inference.collection import is_collected, is_describe_block, is_fixture, is_test
from reactlint.inference.decorators import CONTEXT_MANAGERS
from reactlint.inference.marks import decorator_names
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

_RUNNERS = ("run", "run_until_complete", "run_sync", "wait_for")
_FINALISERS = ("__exit__", "__aexit__", "__del__")
_REGISTER_CLEANUP = (
    "addCleanup", "addAsyncCleanup", "addClassCleanup", "addModuleCleanup", "addfinalizer",
    "callback", "push_async_callback",
)  # fmt: skip
_PLAIN_DECORATORS = CONTEXT_MANAGERS | {"classmethod", "staticmethod", "abstractmethod"}


class Role(Enum):
    """The part that a function plays in a test."""

    TEST = auto()
    SET_UP = auto()
    """A fixture or a set-up hook."""
    HELPER = auto()
    """A function that the test flow calls or awaits."""
    BACKGROUND = auto()
    """A function that other code calls: a fake, a handler, a callback or a thread's target."""
    CLEANUP = auto()
    NONE = auto()
    """A scope that is not a function, or a `describe` block."""

    @property
    def is_flow(self) -> bool:
        """Return True if the test waits for a function with this role before it continues."""
        return self in (Role.TEST, Role.SET_UP, Role.HELPER)


def in_test_flow(statement: Statement) -> bool:
    """Return True if a test runs the statement itself, not in the background or in cleanup."""
    return role_of(statement.scope).is_flow and not in_cleanup(statement)


@query(on_cycle=False)
def is_script_code(scope: Scope) -> bool:
    """Return True if only the module's top-level code runs a scope, as under `__main__`.

    No test runner calls such a function, even if it is named like a test.
    """
    if not scope.is_function or scope.parent is None:
        return True
    is_in_a_suite = not scope.parent.is_class or is_collected(scope.parent)
    if (is_test(scope) and is_in_a_suite) or role_of(scope) is Role.SET_UP:
        return False
    uses = references(scope)
    return bool(uses) and all(use.called_as and is_script_code(use.scope) for use in uses)


def in_cleanup(statement: Statement) -> bool:
    """Return True for code in `finally`, after a fixture's `yield`, or in a cleanup function."""
    scope = statement.scope
    if any(block.keyword == "finally" for block in (statement, *statement.ancestors())):
        return True
    yields_to_test = is_fixture(scope) or not CONTEXT_MANAGERS.isdisjoint(decorator_names(scope))
    if yields_to_test and scope.yields and scope.yields[-1].index < statement.index:
        return True
    return role_of(scope) is Role.CLEANUP


def is_shared(function: Scope) -> bool:
    """Return True if any test may call a function.

    Such a function is defined in a module, a test class or a `describe` block, not in a fake.
    """
    parent = function.parent
    return parent is not None and (
        parent.header is None or is_test_class(parent) or is_describe_block(parent)
    )


@query(on_cycle=False)
def is_test_class(cls: Scope) -> bool:
    """Return True if a class defines tests, or if it or a base is named like a test class."""
    if not cls.is_class:
        return False
    has_tests = any(
        statement.defines and is_test(statement.defines) for statement in cls.statements
    )
    return has_tests or any(vocabulary.TEST_CLASS.end(ancestor.name) for ancestor in lineage(cls))


@query(on_cycle=Role.HELPER)
def role_of(scope: Scope) -> Role:
    """Return the role of a function, judged by its name, its decorators and how it is used."""
    if not scope.is_function or scope.parent is None:
        return Role.NONE
    if is_test(scope):
        return Role.TEST
    if is_fixture(scope) or scope.name in hooks.SET_UP:
        return Role.SET_UP
    if is_describe_block(scope):
        return Role.NONE
    if scope.name in hooks.TEARDOWN or scope.name in _FINALISERS:
        return Role.CLEANUP
    own = [_role_from(reference) for reference in references(scope)]
    for role in (Role.BACKGROUND, Role.HELPER, Role.CLEANUP):
        if role in own:
            return role
    if not is_shared(scope) or not decorator_names(scope) <= _PLAIN_DECORATORS:
        return Role.BACKGROUND  # It is a fake's method, or a decorator has registered it.
    others = [_role_from(reference) for reference in references_from_tests(scope)]
    return next(
        (role for role in (Role.HELPER, Role.CLEANUP, Role.BACKGROUND) if role in others),
        Role.HELPER,
    )


def _role_from(reference: Site[Any]) -> Role:
    """Return the role that one use of a function implies."""
    call = reference.called_as
    outer_call = (call or reference).passed_to
    outer_name = last_name(outer_call.node) if outer_call else ""
    if outer_name in _REGISTER_CLEANUP:
        return Role.CLEANUP
    if reference.in_lambda:
        return Role.BACKGROUND
    is_gathered = call and outer_call and outer_name == "gather" and outer_call.is_awaited
    if outer_name not in _RUNNERS and not is_gathered:
        function = value_of(reference).scope
        if call is None:
            return Role.BACKGROUND
        is_entered = call.parent is not None and type(call.parent.node) is cst.WithItem
        is_direct = call.is_awaited or call.is_dropped or is_entered
        if function and function.is_async and not is_direct:
            return Role.BACKGROUND
    elif (
        call is None
        and outer_call
        and any(name.node.value == "to_thread" for name in outer_call.find(cst.Name))
    ):
        return Role.BACKGROUND
    if in_cleanup(reference.statement):
        return Role.CLEANUP
    caller = role_of(reference.scope)
    return Role.HELPER if caller.is_flow else caller
