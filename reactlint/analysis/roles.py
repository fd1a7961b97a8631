"""What part a function plays: in the test's flow, in the background, or in cleanup."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import Any

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.base.query import query
from reactlint.inference import hooks, lineage, value_of
from reactlint.inference.decorators import CONTEXT_MANAGERS
from reactlint.inference.fixtures import is_fixture, is_test
from reactlint.inference.marks import decorator_names
from reactlint.syntax.nodes import is_variable, last_name
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

_RUNNERS = ("run", "run_until_complete", "run_sync", "wait_for")
_FINALISERS = ("__exit__", "__aexit__", "__del__")
_REGISTER_CLEANUP = (
    "addCleanup", "addAsyncCleanup", "addClassCleanup", "addModuleCleanup", "addfinalizer",
    "callback", "push_async_callback",
)  # fmt: skip
_PLAIN_DECORATORS = CONTEXT_MANAGERS | {"classmethod", "staticmethod", "abstractmethod"}
_MAX_REFERENCES = 25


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
    return parent is not None and (parent.header is None or is_test_class(parent))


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
    if scope.name in hooks.TEARDOWN or scope.name in _FINALISERS:
        return Role.CLEANUP
    roles = {_role_from(reference) for reference in islice(references(scope), _MAX_REFERENCES)}
    for role in (Role.BACKGROUND, Role.HELPER, Role.CLEANUP):
        if role in roles:
            return role
    # Nothing here uses it: another module may, or a decorator has registered it.
    is_registered = not decorator_names(scope) <= _PLAIN_DECORATORS
    return Role.HELPER if is_shared(scope) and not is_registered else Role.BACKGROUND


def references(function: Scope) -> Iterator[Site[Any]]:
    """Where its own module mentions a function, outside the function itself."""
    parent, header = function.parent, function.header
    if parent is None or header is None:
        return
    within = function.module.scope if parent.is_class else parent
    kind = cst.Attribute if parent.is_class else cst.Name
    for statement in within.mentioning(function.name)[: _MAX_REFERENCES * 4]:
        if header.contains(statement) or statement.defines:
            continue
        for node in statement.tree.find(kind):
            site = Site(node, statement)
            if last_name(node) == function.name and _refers_to(site, function):
                yield site


def _refers_to(site: Site[Any], function: Scope) -> bool:
    parent = site.parent
    if not is_variable(site.node, parent.node if parent else None):
        return False
    value = value_of(site)
    return value.scope is function or (type(site.node) is cst.Name and not value.is_known)


def _role_from(reference: Site[Any]) -> Role:
    call = reference.called_as
    taker = (call or reference).passed_to
    taken_by = last_name(taker.node) if taker else ""
    if taken_by in _REGISTER_CLEANUP:
        return Role.CLEANUP
    if reference.in_lambda:
        return Role.BACKGROUND
    if taken_by not in _RUNNERS:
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
