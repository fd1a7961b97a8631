"""What part a function plays: in the test's flow, in the background, or in cleanup."""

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
    TEST = auto()
    SET_UP = auto()
    """A fixture or a set-up hook."""
    HELPER = auto()
    """Called or awaited from the test flow."""
    BACKGROUND = auto()
    """Handed to other code: a fake, a handler, a callback, a thread's target."""
    CLEANUP = auto()
    NONE = auto()
    """Not a function."""

    @property
    def is_flow(self) -> bool:
        """Whether the test goes on only when it is over."""
        return self in (Role.TEST, Role.SET_UP, Role.HELPER)


def in_test_flow(statement: Statement) -> bool:
    """Whether a test runs it as one of its own steps: not in the background, and not in cleanup."""
    return role_of(statement.scope).is_flow and not in_cleanup(statement)


@query(on_cycle=False)
def is_script_code(scope: Scope) -> bool:
    """Return True if only the module's own top-level code runs it, as under `__main__`.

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
    """In `finally`, after a fixture's `yield`, or in a function that only cleanup calls."""
    scope = statement.scope
    if any(block.keyword == "finally" for block in (statement, *statement.ancestors())):
        return True
    hands_over = is_fixture(scope) or not CONTEXT_MANAGERS.isdisjoint(decorator_names(scope))
    if hands_over and scope.yields and scope.yields[-1].index < statement.index:
        return True
    return role_of(scope) is Role.CLEANUP


def is_shared(function: Scope) -> bool:
    """Whether any test may call it: it stands in a module or a test class, not in a fake."""
    parent = function.parent
    return parent is not None and (
        parent.header is None or is_test_class(parent) or is_describe_block(parent)
    )


@query(on_cycle=False)
def is_test_class(cls: Scope) -> bool:
    if not cls.is_class:
        return False
    has_tests = any(line.defines and is_test(line.defines) for line in cls.statements)
    return has_tests or any(vocabulary.TEST_CLASS.end(it.name) for it in lineage(cls))


@query(on_cycle=Role.HELPER)
def role_of(scope: Scope) -> Role:
    """The part that a function plays, by how its module uses it."""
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
        return Role.BACKGROUND  # A fake's method, or what a decorator has registered.
    others = [_role_from(reference) for reference in references_from_tests(scope)]
    return next(
        (it for it in (Role.HELPER, Role.CLEANUP, Role.BACKGROUND) if it in others), Role.HELPER
    )


def _role_from(reference: Site[Any]) -> Role:
    call = reference.called_as
    taker = (call or reference).passed_to
    taken_by = last_name(taker.node) if taker else ""
    if taken_by in _REGISTER_CLEANUP:
        return Role.CLEANUP
    if reference.in_lambda:
        return Role.BACKGROUND
    is_gathered = call and taker and taken_by == "gather" and taker.is_awaited
    if taken_by not in _RUNNERS and not is_gathered:
        function = value_of(reference).scope
        if call is None:
            return Role.BACKGROUND
        is_entered = call.parent is not None and type(call.parent.node) is cst.WithItem
        is_direct = call.is_awaited or call.is_dropped or is_entered
        if function and function.is_async and not is_direct:
            return Role.BACKGROUND
    elif (
        call is None and taker and any(it.node.value == "to_thread" for it in taker.find(cst.Name))
    ):
        return Role.BACKGROUND
    if in_cleanup(reference.statement):
        return Role.CLEANUP
    caller = role_of(reference.scope)
    return Role.HELPER if caller.is_flow else caller
