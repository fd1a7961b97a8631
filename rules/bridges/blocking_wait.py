from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Module,
    Role,
    Site,
    Statement,
    argument,
    calls_in,
    constant,
    flow,
    helper_behind,
    in_cleanup,
    is_instance,
    last_name,
    receiver,
    role_of,
    rule,
    screens,
    sleep_at,
    sleeps_in,
    spawns_in,
    value_of,
    vocabulary,
)

from ._bridges import bridge_at
from ._fixes import to_async_sleep

_BLOCKING = {
    "result": ("concurrent.futures.Future", "await `asyncio.wrap_future(future)`"),
    "join": ("threading.Thread", "await `asyncio.to_thread(thread.join)`"),
    "wait": ("threading.Event", "await `asyncio.to_thread(event.wait, timeout)`"),
}
_FINISHES = frozenset(
    """as_completed done is_alive is_set set set_exception set_result shutdown
    wait wrap_future""".split()
)
_BLOCKING_WORDS = ("sleep", "run", *_BLOCKING)


def _may_block(statement: Statement) -> bool:
    code = statement.code
    is_one_awaited_call = code.startswith("await ") and code.count("(") == 1
    return statement.scope.is_async and "(" in code and not is_one_awaited_call


def _blocking_words(module: Module) -> frozenset[str]:
    return screens.helpers_mentioning(module, _BLOCKING_WORDS) | {"run", *_BLOCKING}


@rule(
    "RL304",
    "warning",
    on=cst.Call,
    screen=(screens.SLEEPS | screens.words_from(_blocking_words))
    .only_if(lambda module: "async" in module.words)
    .where(_may_block),
)
def blocking_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    """A wait that blocks the event loop, in async test code.

    While it lasts nothing on the loop runs. Work that needs the loop hangs, a check that nothing
    happened proves nothing, and no async timeout can interrupt it. This covers `time.sleep`,
    `Observable.run()`, a concurrent future's `result()`, `Thread.join()`, `threading.Event.wait()`,
    and sync helpers that do one of these.

    ## Flagged
    ```python
    async def test_kiln_heats(kiln):
        kiln.fire()
        time.sleep(0.2)
        assert kiln.hot
    ```

    ## Instead
    ```python
    async def test_kiln_heats(kiln):
        kiln.fire()
        async for attempt in eventually():
            with attempt:
                assert kiln.hot
    ```

    ## Left alone
    Finished work, `asyncio.Task.result()`, nested sync functions, cleanup, and a nested stand-in
    for blocking work.

    ## Fix
    Unsafe: turns `time.sleep` into the async sleep.
    """
    statement = call.statement
    if not call.scope.is_async or call.in_lambda or statement.defines or call.is_awaited:
        return
    if any(
        type(it.node) is cst.GeneratorExp and it.passed_to and receiver(it.passed_to)
        for it in call.ancestors()
    ):
        return  # It runs wherever the generator is consumed.
    found = _blocker(call, depth=2)
    if found is None or in_cleanup(statement) or _blocks_on_purpose(call):
        return
    inner, advice = found
    sleep = sleep_at(call)
    is_direct = inner == call
    yield Fault(
        call,
        f"`{call.at(call.node.func).text}` blocks the event loop",
        advice if is_direct else "use an async helper, or await it through `asyncio.to_thread`",
        related={} if is_direct else {inner: "it blocks here"},
        fix=to_async_sleep(sleep) if sleep else None,
        seconds=(sleep.seconds or 0) if sleep else 0,
    )


def _blocks_on_purpose(call: Site[cst.Call]) -> bool:
    """A stand-in for blocking work."""
    function = call.scope
    parent = function.parent
    if parent is None or not parent.is_function or role_of(function) is not Role.BACKGROUND:
        return False
    is_task = any(spawn.function is function for spawn in spawns_in(parent))
    return not is_task or function.name in vocabulary.HOGGING


def _blocker(call: Site[cst.Call], depth: int) -> tuple[Site[cst.Call], str] | None:
    name, owner = last_name(call.node), receiver(call)
    if sleep := sleep_at(call):
        advice = "wait on the condition without blocking, as with `reactlint.testing.eventually`"
        return (call, advice) if sleep.blocks_the_thread and sleep.seconds != 0 else None
    if name == "run" and bridge_at(call):
        return call, "await `should(stream).emit()` or another stream assertion"
    if name in _BLOCKING and owner and is_instance(value_of(owner), _BLOCKING[name][0]):
        return None if _is_finished(call, owner) else (call, _BLOCKING[name][1])
    helper = helper_behind(call.at(call.node.func)) if depth else None
    for line in (
        helper.statements
        if helper and not helper.is_async and name not in vocabulary.TIDYING
        else ()
    ):
        for inner in calls_in(line) if not in_cleanup(line) else ():
            if found := _blocker(inner, depth - 1):
                return found
    return None


def _is_finished(call: Site[cst.Call], owner: Site[Any]) -> bool:
    if constant(argument(call, 0, "timeout")) == 0:
        return True
    names, made = owner.variables, value_of(owner).site
    pools = flow.enclosing_contexts(made.statement) if made and made.scope is call.scope else ()
    if any(_is_a_pool(it) and not it.statement.contains(call.statement) for it in pools):
        return True
    earlier = list(flow.before(call.statement))
    if any(line.mentions(names) and _finishes(line) for line in earlier):
        return True
    # The test has awaited its exchange with the thread, and now only tidies it away.
    since_start = takewhile(lambda line: not line.mentions(names), earlier)
    has_awaited = any(line.awaits and not sleeps_in(line) for line in since_start)
    needs_loop = bool(call.scope.mentioning("run_coroutine_threadsafe"))
    return has_awaited and not needs_loop and last_name(call.node) != "wait"


def _is_a_pool(context: Site[Any]) -> bool:
    return is_instance(value_of(context), "concurrent.futures.Executor")


def _finishes(line: Statement) -> bool:
    """It sees the work end, or has another thread wait for it."""
    handed_over = (it for it in Site.of(line).find(cst.Attribute) if not it.called_as)
    calls = (it for it in calls_in(line) if last_name(it.node) != "wait" or it.node.args)
    return any(last_name(it.node) in _BLOCKING for it in handed_over) or any(
        last_name(it.node) in _FINISHES for it in calls
    )
