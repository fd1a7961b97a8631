import re
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    FLOW,
    SPAWN_WORDS,
    Fault,
    Runner,
    Scope,
    Site,
    Statement,
    Value,
    argument,
    called_name,
    checks_among,
    decorator_names,
    defines,
    expects_an_error,
    function_of,
    is_test,
    keywords,
    last_name,
    lineage,
    marks_of,
    role_of,
    rule,
    spawn_at,
    subscription_at,
    words,
)

_AWAITED_HOOKS = ("asyncSetUp", "asyncTearDown")
_HOOKS = {
    **dict.fromkeys(["asyncSetUp", "setUp", "setUpClass"], "asyncSetUp"),
    **dict.fromkeys(["asyncTearDown", "tearDown", "tearDownClass"], "asyncTearDown"),
}
_ISOLATED = "unittest.IsolatedAsyncioTestCase"
_HARMLESS_MARKS = {"asyncio", "classmethod", "skip", "skipif", "skipIf", "skipUnless"}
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
        is_called_by_name = function.name.startswith(("test", *_HOOKS))
        header = function.parent.header
        return is_called_by_name and header is not None and "(" in header.code
    return function.parent.is_function and len(function.parent.mentioning(function.name)) == 1


@rule(
    "RL107",
    "error",
    on=(cst.FunctionDef, cst.Call),
    screen=keywords("def").where(_is_suspect)
    | words(*SPAWN_WORDS, "to_thread", "subscribe").matching(r"(?<!_task)(?<!_future)\("),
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
    if function.decorators or role_of(test) not in FLOW or test.mentioning("locals"):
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
    marks = {mark for scope in (function, *classes) for mark in decorator_names(scope)}
    headers = [cls.header.code for cls in classes if cls.header]
    headers += [it.code for it in function.module.mentioning(classes[0].name) if it.defines]
    return (
        not marks <= _HARMLESS_MARKS
        or "anyio" in " ".join(marks_of(function))
        or defines(ancestors[0], *_CUSTOM_RUNNERS)
        or any(
            "metaclass" in code or re.search(r",.*Isolated|Isolated.*,", code) for code in headers
        )
        or any(
            not line.defines and "super" not in line.code
            for cls in classes
            for line in cls.mentioning(function.name)
        )
    )


def _given_as_sync_callback(call: Site[cst.Call]) -> Iterator[Fault]:
    callbacks: list[Site[Any] | None] = []
    if (spawn := spawn_at(call)) and spawn.runner is not Runner.TASK and spawn.is_certain:
        callbacks = [spawn.work]
    elif last_name(call.node) == "to_thread" and called_name(call) == "asyncio.to_thread":
        callbacks = [argument(call, 0)]
    elif (found := subscription_at(call)) and found.stream and found.stream.is_rxpy:
        callbacks = list(found[1:])
    for callback in filter(None, callbacks):
        function = function_of(callback)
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
