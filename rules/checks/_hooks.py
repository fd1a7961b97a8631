"""Async tests and hooks that their runner calls without awaiting, or does not call at all."""

from collections.abc import Iterator
from enum import Enum, auto

import libcst as cst

from reactlint.api import (
    Fault,
    Scope,
    Site,
    Statement,
    binders_of,
    is_collected,
    is_test,
    last_name,
    lineage,
    marks_of,
    query,
    set_up_of,
)

_ISOLATED = "unittest.IsolatedAsyncioTestCase"
_UNITTEST_HOOKS = {
    **dict.fromkeys(["asyncSetUp", "setUp", "setUpClass"], "asyncSetUp"),
    **dict.fromkeys(["asyncTearDown", "tearDown", "tearDownClass"], "asyncTearDown"),
}
_CLASS_HOOKS = ("setup_method", "teardown_method", "setup_class", "teardown_class")
_MODULE_HOOKS = (
    "setup_module",
    "teardown_module",
    "setup_function",
    "teardown_function",
    "setUpModule",
    "tearDownModule",
)
_HARMLESS_MARKS = ("asyncio", "classmethod", "skip", "skipif", "skipIf", "skipUnless")
_CUSTOM_RUNNERS = (
    "run",
    "_callTestMethod",
    "__init__",
    "__call__",
    "__getattribute__",
    "__init_subclass__",
)


class Runs(Enum):
    """What runs the tests of a class."""

    PYTEST = auto()
    UNITTEST = auto()
    ISOLATED = auto()
    DJANGO = auto()


def may_be_called_by_name(function: Scope) -> bool:
    if function.parent and function.parent.is_class:
        if function.name.startswith("test"):
            return runner_of(function.parent) is Runs.UNITTEST
        return function.name in (*_UNITTEST_HOOKS, *_CLASS_HOOKS)
    return function.name in _MODULE_HOOKS


@query(on_cycle=None)
def runner_of(cls: Scope) -> Runs | None:
    """None where a base that is out of sight, a metaclass, a runner or a subclass may decide."""
    classes = [it.scope for it in lineage(cls) if it.scope]
    is_customised = any(binders_of(it, name) for it in classes for name in _CUSTOM_RUNNERS)
    if is_customised or any(
        it.header and getattr(it.header.node, "keywords", ()) for it in classes
    ):
        return None
    foreign = _foreign_bases(cls)
    if _ISOLATED in foreign:
        return Runs.ISOLATED if foreign <= {_ISOLATED, "unittest.TestCase"} else None
    heirs = (it.defines for it in cls.module.scope.mentioning(cls.name) if it.keyword == "class")
    if any(_foreign_bases(heir) - foreign - {"unittest.TestCase"} for heir in heirs if heir):
        return None
    if not foreign:
        return Runs.PYTEST if is_collected(cls) else None
    if all(name.startswith("django.test.") and name.endswith("TestCase") for name in foreign):
        return Runs.DJANGO
    return Runs.UNITTEST if foreign == {"unittest.TestCase"} else None


def _foreign_bases(cls: Scope) -> set[str]:
    return {it.name for it in lineage(cls) if not it.scope} - {"builtins.object"}


def dropped_by_its_runner(function: Scope) -> Iterator[Fault]:
    name, owner = function.name, function.parent
    assert owner
    runs = runner_of(owner) if owner.is_class else Runs.PYTEST
    if function.header and any(function.header.ancestors()):
        return  # It is defined for some versions or platforms only, which may have another runner.
    if runs is None or not _is_dropped(function, runs) or _may_be_run_otherwise(function, runs):
        return
    advice = "make it an async fixture with `autouse=True`"
    if runs is Runs.DJANGO:
        advice = "await its steps in the tests, or wrap them in `async_to_sync` in a sync hook"
    elif runs is not Runs.PYTEST:
        steps = [] if runs is Runs.ISOLATED else [f"derive the class from `{_ISOLATED}`"]
        home = _UNITTEST_HOOKS.get(name, name if is_test(function) else "asyncSetUp")
        advice = ", and ".join(steps + [f"move its work to `{home}`"] * (home != name))
    caller = f"`{owner.name}`" if owner.is_class else "pytest"
    yield Fault(function, f"{caller} never awaits `{name}`, so its body never runs", advice)


def _is_dropped(function: Scope, runs: Runs) -> bool:
    name = function.name
    if is_test(function):
        return runs is Runs.UNITTEST
    if name in ("asyncSetUp", "asyncTearDown"):
        return runs is not Runs.ISOLATED
    if name in _UNITTEST_HOOKS:
        return runs is not Runs.PYTEST
    return name in (*_CLASS_HOOKS, *_MODULE_HOOKS) and runs is Runs.PYTEST


def _may_be_run_otherwise(function: Scope, runs: Runs) -> bool:
    """By a decorator, a plugin, or code of the suite that calls it by name."""
    owner = function.parent
    classes = [it.scope for it in lineage(owner) if it.scope] if owner and owner.is_class else []
    marks = [mark for scope in (function, *classes) for mark in marks_of(scope)]
    if runs is Runs.PYTEST:
        marks = [it for it in marks if not it.name.startswith("pytest.mark.")]
    if any(mark.names.isdisjoint(_HARMLESS_MARKS) for mark in marks):
        return True
    tests = (line.defines for line in (owner.statements if owner else ()) if line.defines)
    first = next(filter(is_test, tests), None)
    callers = [function.module.scope, *classes, *(set_up_of(first).before if first else ())]
    return any(
        _refers_to(line, function) for it in callers for line in it.mentioning(function.name)
    )


def _refers_to(line: Statement, hook: Scope) -> bool:
    """Other than to pass the call on to a base class."""
    named = (it for it in Site.of(line).find(cst.Attribute) if it.node.attr.value == hook.name)
    return hook.name in line.reads or any(last_name(it.node.value) != "super" for it in named)
