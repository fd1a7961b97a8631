"""What part a function plays: in the test's flow, in the background, or in cleanup."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import Any

import libcst as cst

from reactlint.inference import members
from reactlint.inference.decorators import decorator_names
from reactlint.inference.fixtures import is_fixture, is_test
from reactlint.inference.infer import value_of
from reactlint.inference.naming import name_parts
from reactlint.syntax.site import Site, last_name
from reactlint.syntax.tree import Module, Scope, Statement

SET_UP_HOOKS = (
    "setUpModule", "setup_module", "setUpClass", "setup_class", "setUp", "setup_method", "setup",
    "setup_function", "asyncSetUp",
)  # fmt: skip
TEARDOWN_HOOKS = (
    "tearDownModule", "teardown_module", "tearDownClass", "teardown_class", "tearDown",
    "teardown_method", "teardown", "teardown_function", "asyncTearDown",
)  # fmt: skip
RUNNERS = frozenset(["run", "run_until_complete", "run_sync", "wait_for"])

_FINALISERS = ("__exit__", "__aexit__", "__del__")
_REGISTERS_CLEANUP = re.compile(r"add\w*Cleanup|addfinalizer|(push_async_)?callback")
_TIDYING_WORDS = frozenset(
    """abort aclose cancel clean cleanup clear close del delete deregister destroy disconnect
    dispose drop flush flushall flushdb join kill purge quit release remove reset restore rm rmdir
    rmtree shutdown stop teardown terminate uninstall unlink unregister unsubscribe""".split()
)
_SUPPORT_MODULE = re.compile(r"(^|[._])(testing|tests?|testutils?|testkit)($|[._])")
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


FLOW = (Role.TEST, Role.SET_UP, Role.HELPER)


def role_of(scope: Scope) -> Role:
    return scope.module.project.memo.recall(scope.memo, role_of, Role.HELPER, _role, scope)


def in_test_flow(statement: Statement) -> bool:
    return role_of(statement.scope) in FLOW and not in_cleanup(statement)


def in_cleanup(statement: Statement) -> bool:
    scope = statement.scope
    if any(block.keyword == "finally" for block in (statement, *statement.ancestors())):
        return True
    if is_fixture(scope) or any("contextmanager" in name for name in decorator_names(scope)):
        yields = [other for other in scope.mentioning("yield") if other.scope is scope]
        if yields and yields[-1].index < statement.index:
            return True
    return role_of(scope) is Role.CLEANUP


def is_tidying(name: str) -> bool:
    """Whether a function's name says that it closes, removes or resets something."""
    return not _TIDYING_WORDS.isdisjoint(name_parts(name)) or name.endswith("wait_closed")


def is_test_class(cls: Scope | None) -> bool:
    if cls is None or not cls.is_class:
        return False
    if any(line.defines and is_test(line.defines) for line in cls.statements):
        return True
    return any(
        re.search(r"TestCase$|Test\w*(Mixin|Base)$|Tests?$", it.name) for it in members.lineage(cls)
    )


def is_support_path(path: str, user: Module) -> bool:
    """Test code, a product's `testing` module, or a loose module outside any package."""
    project = user.project
    if project.is_test_code(path):
        return True
    name = project.dotted_name(path)
    is_loose = "." not in name and "__init__" not in path
    return is_loose or _SUPPORT_MODULE.search(name) is not None


def is_test_support(function: Scope, user: Module) -> bool:
    """Whether a function is written for tests, rather than part of the product."""
    module = function.module
    project = module.project
    if module.path == user.path or project.is_test_code(module.path):
        return True
    # The classes of a loose module are more likely what is being tested.
    is_named_so = _SUPPORT_MODULE.search(project.dotted_name(module.path)) is not None
    return is_named_so or (function.parent is module.scope and is_support_path(module.path, user))


def _role(scope: Scope) -> Role:
    if not scope.is_function or scope.parent is None:
        return Role.NONE
    if is_test(scope):
        return Role.TEST
    if is_fixture(scope) or scope.name in SET_UP_HOOKS:
        return Role.SET_UP
    if scope.name in TEARDOWN_HOOKS or scope.name in _FINALISERS:
        return Role.CLEANUP
    roles = {_role_from(reference) for reference in islice(references(scope), _MAX_REFERENCES)}
    for role in (Role.BACKGROUND, Role.HELPER, Role.CLEANUP):
        if role in roles:
            return role
    # Nothing here uses it: another module may, or a decorator has registered it.
    is_shared = scope.parent.header is None or is_test_class(scope.parent)
    is_registered = any(not name.endswith(("method", "manager")) for name in decorator_names(scope))
    return Role.HELPER if is_shared and not is_registered else Role.BACKGROUND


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
        for node in statement.tree.nodes(kind):
            site = Site(node, statement)
            if last_name(node) == function.name and _refers_to(site, function):
                yield site


def _refers_to(site: Site[Any], function: Scope) -> bool:
    parent = site.parent
    match parent.node if parent else None:
        case cst.Attribute(attr=name) | cst.Arg(keyword=name) if name is site.node:
            return False
    value = value_of(site)
    return value.scope is function or (type(site.node) is cst.Name and not value.is_known)


def _role_from(reference: Site[Any]) -> Role:
    call = reference.parent
    is_called = call is not None and type(call.node) is cst.Call
    taker = call.passed_to if call and is_called else reference.passed_to
    taken_by = last_name(taker.node) if taker else ""
    if _REGISTERS_CLEANUP.fullmatch(taken_by):
        return Role.CLEANUP
    if reference.in_lambda:
        return Role.BACKGROUND
    if taken_by not in RUNNERS:
        function = value_of(reference).scope
        if call is None or not is_called:
            return Role.BACKGROUND
        is_entered = call.parent is not None and type(call.parent.node) is cst.WithItem
        is_direct = call.is_awaited or call.is_dropped or is_entered
        if function and function.is_async and not is_direct:
            return Role.BACKGROUND
    elif not is_called and "thread" in (taker.text if taker else ""):
        return Role.BACKGROUND
    if in_cleanup(reference.statement):
        return Role.CLEANUP
    caller = role_of(reference.scope)
    return Role.HELPER if caller in FLOW else caller
