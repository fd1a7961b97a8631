from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Runner,
    Scope,
    Site,
    Statement,
    argument,
    called_name,
    checks_among,
    expects_an_error,
    flow,
    is_instance,
    keywords,
    last_name,
    receiver,
    references,
    role_of,
    rule,
    screens,
    spawn_at,
    subscription_at,
    value_of,
    words,
)

from ._hooks import Runs, dropped_by_its_runner, may_be_called_by_name, runner_of

_STACKS = ("contextlib.AsyncExitStack", "contextlib.ExitStack")
_CLEANUPS = ("addClassCleanup", "addCleanup", "addfinalizer", "callback")


def _is_suspect(statement: Statement) -> bool:
    function = statement.defines
    if function is None or not function.is_async or function.parent is None:
        return False
    if function.parent.is_function:
        return len(function.parent.mentioning(function.name)) == 1
    return may_be_called_by_name(function)


@rule(
    "RL107",
    "error",
    on=(cst.FunctionDef, cst.Call),
    screen=keywords("def").where(_is_suspect)
    | screens.SPAWNS.where(lambda it: "_task(" not in it.code and "_future(" not in it.code)
    | words("to_thread", "subscribe", *_CLEANUPS).only_if(
        lambda it: screens.reaches_text(it, "async def")
    ),
    yields_to=("RL101", "RL102"),
)
def test_never_runs(site: Site[Any]) -> Iterator[Fault]:
    """An async function that nothing ever awaits.

    A plain `unittest.TestCase` calls an async test, hook or cleanup and drops the coroutine. So
    does pytest with an xunit hook or a finalizer, and so do threads, loop callbacks and RxPY
    subscribers. Only `IsolatedAsyncioTestCase` calls `asyncSetUp`. An inner scenario that is never
    started does not even warn.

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
    Unknown base classes, decorated tests, the anyio marker, hooks that the suite calls itself, and
    the tests that pytest-describe collects.
    """
    function = site.statement.defines
    if type(site.node) is cst.Call:
        yield from _given_as_sync_callback(site)
    elif function and function.parent and _is_suspect(site.statement):
        if not function.parent.is_function:
            yield from dropped_by_its_runner(function)
        elif _is_a_scenario(function, function.parent):
            start = (
                "await it" if function.parent.is_async else f"call `asyncio.run({function.name}())`"
            )
            yield Fault(
                function, f"`{function.name}` is never started, so its assertions never run", start
            )


def _is_a_scenario(function: Scope, test: Scope) -> bool:
    if function.decorators or not role_of(test).is_flow or test.mentioning("locals"):
        return False
    return any(checks_among(function.statements))


def _sync_callbacks(call: Site[cst.Call]) -> list[Site[Any] | None]:
    """What a call is given to run, if it will not await it."""
    name, owner = last_name(call.node), receiver(call)
    if (spawn := spawn_at(call)) and spawn.runner is not Runner.TASK and spawn.is_certain:
        return [spawn.work]
    if name == "to_thread" and called_name(call) == "asyncio.to_thread":
        return [argument(call, 0)]
    if name == "addfinalizer" and owner and is_instance(value_of(owner), "pytest.FixtureRequest"):
        return [argument(call, 0)]
    if name == "callback" and owner and is_instance(value_of(owner), *_STACKS):
        return [argument(call, 0)]
    cls = value_of(owner).scope if owner and name in ("addCleanup", "addClassCleanup") else None
    if cls and cls.is_class:
        runs = runner_of(cls)
        is_sync = runs in (Runs.UNITTEST, Runs.DJANGO) or (runs and name == "addClassCleanup")
        return [argument(call, 0)] if is_sync else []
    found = subscription_at(call)
    return list(found[1:]) if found and found.stream and found.stream.is_rxpy else []


def _run_by(callback: Site[Any]) -> Scope | None:
    """Also where a lambda only calls it."""
    match callback.node:
        case cst.Lambda(body=cst.Call(func)):
            return value_of(callback.at(func)).function
    return value_of(callback).function


def _has_two_modes(function: Scope, call: Site[cst.Call]) -> bool:
    """The other arm of a check awaits it, so this arm is for its sync twin."""
    uses = (it.statement for it in references(function) if it.scope is call.scope)
    return any(it.awaits and flow.in_other_branch(it, call.statement) for it in uses)


def _given_as_sync_callback(call: Site[cst.Call]) -> Iterator[Fault]:
    for callback in filter(None, _sync_callbacks(call)):
        function = _run_by(callback)
        is_async = (
            function
            and function.is_async
            and not (function.decorators or function.module.is_a_stub)
        )
        is_meant = expects_an_error(call.statement) or (function and _has_two_modes(function, call))
        if function and is_async and not is_meant:
            is_cleanup = last_name(call.node) in _CLEANUPS
            yield Fault(
                callback,
                f"`{last_name(call.node)}` never awaits `{function.name}`, so it never runs",
                "await it in an async fixture or teardown"
                if is_cleanup
                else "pass a sync function, or start the coroutine as a task",
                related={function: "an async function"},
            )
