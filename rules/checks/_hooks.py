"""Find async tests and hooks that their runner calls without awaiting, or never calls."""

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
# This maps each of unittest's hooks to the async hook that can take over its work.
_UNITTEST_HOOKS = {
    **dict.fromkeys(["asyncSetUp", "setUp", "setUpClass"], "asyncSetUp"),
    **dict.fromkeys(["asyncTearDown", "tearDown", "tearDownClass"], "asyncTearDown"),
}
_CLASS_HOOKS = ("setup_method", "teardown_method", "setup_class", "teardown_class")
_MODULE_HOOKS = (
    "setup_module", "teardown_module", "setup_function", "teardown_function", "setUpModule",
    "tearDownModule",
)  # fmt: skip
# These pytest marks cannot make a `TestCase` await a method. Any other may belong to a plugin.
_PLAIN_MARKS = ("asyncio", "filterwarnings", "skip", "skipif", "timeout", "usefixtures", "xfail")
_PLAIN_DECORATORS = ("builtins.classmethod", "builtins.staticmethod", "unittest.", "freezegun.")
_CUSTOM_RUNNERS = (
    "run", "_callTestMethod", "__init__", "__call__", "__getattribute__", "__init_subclass__",
)  # fmt: skip


class Framework(Enum):
    """The framework that runs the tests of a class."""

    PYTEST = auto()
    UNITTEST = auto()
    ISOLATED = auto()
    DJANGO = auto()


def may_be_dropped(function: Scope) -> bool:
    """Return True for a hook, or for a test that plain unittest runs."""
    if not (function.parent and function.parent.is_class):
        return function.name in _MODULE_HOOKS
    if function.name.startswith("test"):
        return framework_of(function.parent) is Framework.UNITTEST
    return function.name in (*_UNITTEST_HOOKS, *_CLASS_HOOKS)


@query(on_cycle=None)
def framework_of(cls: Scope) -> Framework | None:
    """Return the framework that runs a class's tests, or None if that is not certain.

    An unknown base, a metaclass, a custom runner or a subclass may change how the tests are run.
    """
    for ancestor in _classes_of(cls):
        has_a_metaclass = bool(ancestor.header and getattr(ancestor.header.node, "keywords", None))
        if has_a_metaclass or any(binders_of(ancestor, name) for name in _CUSTOM_RUNNERS):
            return None
    bases = _library_bases(cls)
    if _ISOLATED in bases:
        return Framework.ISOLATED if bases <= {_ISOLATED, "unittest.TestCase"} else None
    for header in cls.module.scope.mentioning(cls.name):
        subclass = header.defines if header.keyword == "class" else None
        if subclass and _library_bases(subclass) - bases - {"unittest.TestCase"}:
            return None
    if not bases:
        return Framework.PYTEST if is_collected(cls) else None
    if all(name.startswith("django.test.") and name.endswith("TestCase") for name in bases):
        return Framework.DJANGO
    return Framework.UNITTEST if bases == {"unittest.TestCase"} else None


def _classes_of(owner: Scope) -> list[Scope]:
    return [cls.scope for cls in lineage(owner) if cls.scope] if owner.is_class else []


def _library_bases(cls: Scope) -> set[str]:
    return {base.name for base in lineage(cls) if not base.scope} - {"builtins.object"}


def dropped_by_its_runner(function: Scope, owner: Scope) -> Iterator[Fault]:
    """Yield a fault for an async test or hook of a class or module, if nothing awaits it."""
    framework = framework_of(owner) if owner.is_class else Framework.PYTEST
    is_conditional = function.header and any(function.header.ancestors())
    if framework is None or is_conditional or not _is_dropped(function, framework):
        return
    marked = (function, *_classes_of(owner))
    trusts_marks = framework is Framework.PYTEST
    if all(is_only_marked(scope, trusts_marks) for scope in marked) and not _is_called(function):
        caller = f"`{owner.name}`" if owner.is_class else "pytest"
        message = f"{caller} never awaits `{function.name}`, so its body never runs"
        yield Fault(function, message, _advice(function, framework))


def _is_dropped(function: Scope, framework: Framework) -> bool:
    if is_test(function):
        return framework is Framework.UNITTEST
    if function.name in ("asyncSetUp", "asyncTearDown"):
        return framework is not Framework.ISOLATED
    return (function.name in _UNITTEST_HOOKS) != (framework is Framework.PYTEST)


def is_only_marked(scope: Scope, trusts_marks: bool = True) -> bool:
    """Return True if no decorator could run the function. `mock.patch` and its variants cannot."""
    for mark in marks_of(scope):
        if mark.name.startswith("pytest.mark."):
            if not trusts_marks and mark.names.isdisjoint(_PLAIN_MARKS):
                return False
        elif not mark.name.startswith(_PLAIN_DECORATORS):
            return False
    return True


def _is_called(hook: Scope) -> bool:
    """Return True if the module, the class or a fixture calls a hook by its name."""
    owner = hook.parent or hook.module.scope
    tests = (step.defines for step in owner.statements if step.defines and is_test(step.defines))
    first_test = next(tests, None)
    fixtures = set_up_of(first_test).before if first_test else ()
    scopes = (hook.module.scope, *_classes_of(owner), *fixtures)
    return any(_uses(step, hook) for scope in scopes for step in scope.mentioning(hook.name))


def _uses(statement: Statement, hook: Scope) -> bool:
    """Return True if a statement uses a hook, other than to pass the call on to a base class."""
    attributes = (site.node for site in Site.of(statement).find(cst.Attribute))
    return hook.name in statement.reads or any(
        node.attr.value == hook.name and last_name(node.value) != "super" for node in attributes
    )


def _advice(function: Scope, framework: Framework) -> str:
    if framework is Framework.PYTEST:
        return "make it an async fixture with `autouse=True`"
    if framework is Framework.DJANGO:
        return "await its steps in the tests, or wrap them in `async_to_sync` in a sync hook"
    steps = [] if framework is Framework.ISOLATED else [f"derive the class from `{_ISOLATED}`"]
    async_hook = _UNITTEST_HOOKS.get(function.name, function.name)
    if async_hook != function.name:
        steps.append(f"move its work to `{async_hook}`")
    return ", and ".join(steps)
