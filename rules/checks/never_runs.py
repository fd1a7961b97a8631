from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Runner,
    Scope,
    Site,
    Statement,
    argument,
    awaitables,
    called_name,
    checks_among,
    expects_an_error,
    is_collected,
    is_instance,
    is_test,
    keywords,
    last_name,
    receiver,
    role_of,
    rule,
    screens,
    spawn_at,
    subscription_at,
    value_of,
    vocabulary,
    words,
)

from ._hooks import Framework, dropped_by_its_runner, framework_of, is_only_marked, may_be_dropped

_STACKS = ("contextlib.AsyncExitStack", "contextlib.ExitStack")
_CLEANUPS = ("addClassCleanup", "addCleanup", "addfinalizer", "callback")
# These differ from `test` by one letter, but are not typos.
_REAL_WORDS = frozenset("best jest lest nest pest rest tent text vest west zest".split())


def _may_never_run(statement: Statement) -> bool:
    function = statement.defines
    if function is None or function.parent is None:
        return False
    if function.parent.is_function:
        return function.is_async and len(function.parent.mentioning(function.name)) == 1
    is_a_method = function.parent.is_class
    return (is_a_method and _is_misspelt(function)) or (
        function.is_async and may_be_dropped(function)
    )


def _is_misspelt(function: Scope) -> bool:
    """Return True for a name that starts with `Test`, or with a typo of `test`."""
    first_word = next(iter(vocabulary.words_of(function.name)), "")
    return not function.name.startswith(("test", "_")) and _resembles_test(first_word)


@cache
def _resembles_test(word: str) -> bool:
    is_switched_off = word[1:] == "test" and word[0] != "t"  # As in `xtest`.
    if len(word) > 5 or word in _REAL_WORDS or is_switched_off:
        return False
    return sorted(word) == sorted("test") or SequenceMatcher(None, word, "test").ratio() >= 0.75


@rule(
    "RL107",
    "error",
    on=(cst.FunctionDef, cst.Call),
    screen=keywords("def").where(_may_never_run)
    | screens.SPAWNS.where(
        lambda spawn: "_task(" not in spawn.code and "_future(" not in spawn.code
    )
    | words("to_thread", "subscribe", *_CLEANUPS).only_if(
        lambda module: screens.reaches_text(module, "async def")
    ),
    yields_to=("RL101", "RL102"),
)
def test_never_runs(site: Site[Any]) -> Iterator[Fault]:
    """Checks for a test, hook or callback whose body never runs.

    The rule covers:

    - An async test, hook or cleanup in a plain `unittest.TestCase`, also behind `mock.patch`.
    - An async xunit hook or finalizer under pytest.
    - An async function that is given to a thread, an event loop callback or an RxPY subscriber.
    - An inner async function that asserts, and is never started.
    - A test method with a misspelt name, such as `tset_carries`.

    ## Why is this bad?
    Calling an async function only creates a coroutine, and these callers drop it. The test passes,
    and none of its assertions has run.

    ## Example
    ```python
    class KilnTest(unittest.TestCase):
        async def test_fires(self):
            self.assertTrue(await Kiln().fire())
    ```

    ## Use instead
    ```python
    class KilnTest(unittest.IsolatedAsyncioTestCase):
        async def test_fires(self):
            self.assertTrue(await Kiln().fire())
    ```

    ## What is not reported
    - A class whose base, metaclass or `run` method may await its tests.
    - A test with a decorator or mark that may run it, such as `@gen_test` or `@pytest.mark.anyio`.
    - A hook that the suite calls itself, as in `await self.asyncSetUp()`.
    - A callback that is given to a replaced function, as after `threading.Thread = TaskThread`.
    """
    function = site.statement.defines
    if type(site.node) is cst.Call:
        yield from _async_callbacks(site)
    elif function and function.parent and _may_never_run(site.statement):
        if function.parent.is_function:
            yield from _unstarted_inner_function(function, function.parent)
        elif _is_misspelt(function):
            yield from _misspelt_test(function, function.parent)
        else:
            yield from dropped_by_its_runner(function, function.parent)


def _unstarted_inner_function(function: Scope, test: Scope) -> Iterator[Fault]:
    if is_only_marked(function) and role_of(test).is_flow and not test.mentioning("locals"):
        name = function.name
        advice = "await it" if test.is_async else f"call `asyncio.run({name}())`"
        if any(checks_among(function.statements)):
            yield Fault(function, f"`{name}` is never started, so its assertions never run", advice)


def _misspelt_test(method: Scope, cls: Scope) -> Iterator[Fault]:
    if not (is_collected(cls) and is_only_marked(method)) or is_test(method):
        return
    is_called = len(method.module.scope.mentioning(method.name)) > 1
    if not is_called and any(checks_among(method.statements)):
        message = f"`{method.name}` is not named as a test and nothing calls it, so it never runs"
        yield Fault(method, message, "start its name with `test`")


def _async_callbacks(call: Site[cst.Call]) -> Iterator[Fault]:
    caller = last_name(call.node)
    for callback in filter(None, _callbacks_not_awaited_by(call)):
        function = awaitables.coroutine_function_behind(callback)
        if function and not expects_an_error(call.statement):
            yield Fault(
                callback,
                f"`{caller}` never awaits `{function.name}`, so it never runs",
                "await it in an async fixture or teardown"
                if caller in _CLEANUPS
                else "pass a sync function, or start the coroutine as a task",
                related={function: "this function is async"},
            )


def _callbacks_not_awaited_by(call: Site[cst.Call]) -> list[Site[Any] | None]:
    """Return the functions that a call is given to run, if it will not await them."""
    if spawn := spawn_at(call):
        return [spawn.work] if spawn.is_certain and spawn.runner is not Runner.TASK else []
    if subscription := subscription_at(call):
        stream = subscription.stream
        return list(subscription[1:]) if stream and stream.is_rxpy else []
    is_sync = called_name(call) == "asyncio.to_thread" or _registers_sync_cleanup(call)
    return [argument(call, 0)] if is_sync else []


def _registers_sync_cleanup(call: Site[cst.Call]) -> bool:
    name, owner = last_name(call.node), receiver(call)
    if owner is None or name not in _CLEANUPS:
        return False
    value = value_of(owner)
    if name in ("addfinalizer", "callback"):
        return is_instance(value, "pytest.FixtureRequest", *_STACKS)
    framework = framework_of(value.scope) if value.scope and value.scope.is_class else None
    if name == "addClassCleanup":
        return framework is not None
    return framework in (Framework.UNITTEST, Framework.DJANGO)
