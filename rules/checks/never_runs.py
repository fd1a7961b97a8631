from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Runner,
    Scope,
    Site,
    Statement,
    Value,
    argument,
    binders_of,
    called_name,
    checks_among,
    expects_an_error,
    is_test,
    keywords,
    last_name,
    lineage,
    marks_of,
    role_of,
    rule,
    screens,
    spawn_at,
    subscription_at,
    value_of,
    words,
)

_AWAITED_HOOKS = ("asyncSetUp", "asyncTearDown")
_HOOKS = {
    **dict.fromkeys(["asyncSetUp", "setUp", "setUpClass"], "asyncSetUp"),
    **dict.fromkeys(["asyncTearDown", "tearDown", "tearDownClass"], "asyncTearDown"),
}
_ISOLATED = "unittest.IsolatedAsyncioTestCase"
_HARMLESS_MARKS = ("asyncio", "classmethod", "skip", "skipif", "skipIf", "skipUnless")
_CUSTOM_RUNNERS = (
    "run",
    "_callTestMethod",
    "__init__",
    "__call__",
    "__getattribute__",
    "__init_subclass__",
)


def _is_suspect(statement: Statement) -> bool:
    function = statement.defines
    if function is None or not function.is_async or function.parent is None:
        return False
    if function.parent.is_class:
        return function.name.startswith(("test", *_HOOKS))
    return function.parent.is_function and len(function.parent.mentioning(function.name)) == 1


@rule(
    "RL107",
    "error",
    on=(cst.FunctionDef, cst.Call),
    screen=keywords("def").where(_is_suspect)
    | screens.SPAWNS.where(lambda it: "_task(" not in it.code and "_future(" not in it.code)
    | words("to_thread", "subscribe"),
    yields_to=("RL101", "RL102"),
)
def test_never_runs(site: Site[Any]) -> Iterator[Fault]:
    """An async function that nothing ever awaits.

    A plain `unittest.TestCase` calls an async test or hook and drops the coroutine. So do threads,
    loop callbacks and RxPY subscribers. An inner scenario that is never started does not even warn.

    ## Flagged
    ```python
    class KilnTest(unittest.TestCase):
        async def test_fires(self):
            self.assertTrue(await Kiln().fire())
    ```

    ## Instead
    ```python
    class KilnTest(unittest.IsolatedAsyncioTestCase):
        async def test_fires(self):
            self.assertTrue(await Kiln().fire())
    ```

    ## Left alone
    Unknown base classes, decorated tests, the anyio marker, and hooks that the class calls itself.
    """
    function = site.statement.defines
    if type(site.node) is cst.Call:
        yield from _given_as_sync_callback(site)
    elif function and function.parent and _is_suspect(site.statement):
        if function.parent.is_class:
            yield from _dropped_by_its_class(function, function.parent)
        elif _is_a_scenario(function, function.parent):
            message = f"`{function.name}` is never started, so its assertions never run"
            yield Fault(function, message, f"await it, or call `asyncio.run({function.name}())`")


def _is_a_scenario(function: Scope, test: Scope) -> bool:
    if function.decorators or not role_of(test).is_flow or test.mentioning("locals"):
        return False
    return any(checks_among(function.statements))


def _dropped_by_its_class(function: Scope, cls: Scope) -> Iterator[Fault]:
    name, ancestors = function.name, lineage(cls)
    foreign = {it.name for it in ancestors if not it.scope} - {"builtins.object"}
    if not foreign or not foreign <= {"unittest.TestCase", _ISOLATED}:
        return
    is_awaited = _ISOLATED in foreign and (is_test(function) or name in _AWAITED_HOOKS)
    if is_awaited or not (name in _HOOKS or is_test(function)) or _may_be_run(function, ancestors):
        return
    steps = [] if _ISOLATED in foreign else [f"derive the class from `{_ISOLATED}`"]
    steps += [f"move its work to `{_HOOKS[name]}`"] if _HOOKS.get(name, name) != name else []
    message = f"`{cls.name}` never awaits `{name}`, so its body never runs"
    yield Fault(function, message, ", and ".join(steps))


def _may_be_run(function: Scope, ancestors: list[Value]) -> bool:
    """By a decorator, a plugin, a metaclass, a runner of its own, or a subclass."""
    classes = [it.scope for it in ancestors if it.scope]
    marks = [mark for scope in (function, *classes) for mark in marks_of(scope)]
    return (
        any(mark.names.isdisjoint(_HARMLESS_MARKS) for mark in marks)
        or any(binders_of(cls, name) for cls in classes for name in _CUSTOM_RUNNERS)
        or any(cls.header and cls.header.node.keywords for cls in classes)
        or _is_isolated_by_a_subclass(classes[0])
        or any(
            _refers_to(line, function) for cls in classes for line in cls.mentioning(function.name)
        )
    )


def _is_isolated_by_a_subclass(cls: Scope) -> bool:
    def is_isolated(other: Scope | None) -> bool:
        return (
            other is not None
            and other.is_class
            and any(it.name == _ISOLATED for it in lineage(other))
        )

    return not is_isolated(cls) and any(
        is_isolated(it.defines) for it in cls.module.scope.mentioning(cls.name)
    )


def _refers_to(line: Statement, hook: Scope) -> bool:
    """Other than to pass the call on to a base class."""
    named = (it for it in Site.of(line).find(cst.Attribute) if it.node.attr.value == hook.name)
    return any(last_name(it.node.value) != "super" for it in named)


def _given_as_sync_callback(call: Site[cst.Call]) -> Iterator[Fault]:
    callbacks: list[Site[Any] | None] = []
    if (spawn := spawn_at(call)) and spawn.runner is not Runner.TASK and spawn.is_certain:
        callbacks = [spawn.work]
    elif last_name(call.node) == "to_thread" and called_name(call) == "asyncio.to_thread":
        callbacks = [argument(call, 0)]
    elif (found := subscription_at(call)) and found.stream and found.stream.is_rxpy:
        callbacks = list(found[1:])
    for callback in filter(None, callbacks):
        function = value_of(callback).function
        if (
            function
            and function.is_async
            and not function.decorators
            and not expects_an_error(call.statement)
        ):
            yield Fault(
                callback,
                f"`{last_name(call.node)}` never awaits `{function.name}`, so it never runs",
                "pass a sync function, or start the coroutine as a task",
                related={function: "an async function"},
            )
