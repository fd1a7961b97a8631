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
_HARMLESS_MARKS = ("asyncio", "skip", "skipif", "skipIf", "skipUnless")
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
        is_called_by_name = function.name.startswith(("test", "setUp", "tearDown", *_AWAITED_HOOKS))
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
        elif (
            not function.decorators
            and role_of(function.parent) in FLOW
            and any(checks_among(function.statements))
        ):
            if not function.parent.mentioning("locals"):
                message = f"`{function.name}` is never started, so its assertions never run"
                yield Fault(
                    function, message, f"await it, or call `asyncio.run({function.name}())`"
                )


def _dropped_by_its_class(function: Scope, cls: Scope) -> Iterator[Fault]:
    name = function.name
    is_hook = name in (*_AWAITED_HOOKS, "setUp", "tearDown", "setUpClass", "tearDownClass")
    if not (is_hook or is_test(function)):
        return
    ancestors = lineage(cls)
    foreign = {it.name for it in ancestors if not it.scope} - {"builtins.object"}
    is_isolated = "unittest.IsolatedAsyncioTestCase" in foreign
    if not foreign or not foreign <= {"unittest.TestCase", "unittest.IsolatedAsyncioTestCase"}:
        return
    if is_isolated and (not is_hook or name in _AWAITED_HOOKS):
        return
    own = [it.scope for it in ancestors if it.scope]
    marks = [mark for scope in (function, *own) for mark in decorator_names(scope)]
    if any(mark not in (*_HARMLESS_MARKS, "classmethod") for mark in marks) or "anyio" in " ".join(
        marks_of(function)
    ):
        return
    if defines(ancestors[0], *_CUSTOM_RUNNERS) or any(
        it.header and "=" in it.header.code for it in own
    ):
        return
    is_subclassed = any(
        line.keyword == "class" and line is not cls.header and "Isolated" in line.code
        for line in cls.module.mentioning(cls.name)
    )
    is_called = any(
        not line.defines
        for scope in own
        for line in scope.mentioning(name)
        if "super" not in line.code
    )
    if not is_subclassed and not is_called:
        advice = "derive the class from `unittest.IsolatedAsyncioTestCase`"
        if name in ("setUp", "tearDown"):
            advice = f"name it `async{name[0].upper()}{name[1:]}`" + (
                "" if is_isolated else f", and {advice}"
            )
        elif name.endswith("Class"):
            advice = "move its work to `asyncSetUp` or `asyncTearDown`"
        yield Fault(function, f"`{cls.name}` never awaits `{name}`, so its body never runs", advice)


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
                f"`{last_name(call.node)}` does not await `{function.name}`, so its body never runs",
                "pass a sync function, or start the coroutine as a task",
                related={function: "an async function"},
            )
