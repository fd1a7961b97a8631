import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    SLEEPS,
    Fault,
    Module,
    Role,
    Site,
    Statement,
    argument,
    bridge_at,
    calls_in,
    constant,
    flow,
    helper_called,
    helpers_mentioning,
    in_cleanup,
    is_instance,
    is_tidying,
    last_name,
    name_parts,
    receiver,
    role_of,
    rule,
    sleep_at,
    sleeps_in,
    spawns_in,
    to_async_sleep,
    value_of,
    words,
    words_from,
)

_BLOCKING = {
    "result": ("concurrent.futures.Future", "await `asyncio.wrap_future(future)`"),
    "join": ("threading.Thread", "await `asyncio.to_thread(thread.join)`"),
    "wait": ("threading.Event", "await `asyncio.to_thread(event.wait, timeout)`"),
}
_MEANT = re.compile(r"ASYNC251|GIL|(?i:on purpose|deliberate|intentional|time\.sleep|block\w* the)")
_FINISHED = re.compile(
    r"\.(done|is_alive|is_set|set|set_result|set_exception|shutdown)\("
    r"|\b(wrap_future|wait|as_completed)\(\W*\w|\.(join|wait|result)\b(?!\()"
)
_MAY_BLOCK = re.compile(r"sleep|\.(?:run|result|wait)\(|\.(?<![\"']\.)(?<!path\.)join\(")


def _helpers_that_may_block(module: Module) -> frozenset[str]:
    return helpers_mentioning(module, _MAY_BLOCK, is_async=False)


def _is_not_awaited(statement: Statement) -> bool:
    is_one_awaited_call = re.fullmatch(
        r"(\w+ = )?await [\w.]+\([^()]*\)|await [\w.]+\([\w.]+\.wait\(\)[^()]*\)", statement.code
    )
    return statement.scope.is_async and "(" in statement.code and not is_one_awaited_call


@rule(
    "RL304",
    "warning",
    on=cst.Call,
    screen=(
        SLEEPS
        | words("run", *_BLOCKING).matching(_MAY_BLOCK.pattern)
        | words_from(_helpers_that_may_block)
    )
    .only_if(lambda module: "async" in module.words)
    .where(_is_not_awaited),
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
    Finished work, `asyncio.Task.result()`, nested sync functions, cleanup, a nested stand-in for
    blocking work, and a line whose comment says that it is meant, such as `# noqa: ASYNC251`.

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
    """A stand-in for blocking work, or a line whose comment says that it is meant."""
    function = call.scope
    if _MEANT.search(call.statement.comments):
        return True
    parent = function.parent
    if parent is None or not parent.is_function or role_of(function) is not Role.BACKGROUND:
        return False
    is_task = any(spawn.function is function for spawn in spawns_in(parent))
    return not is_task or not {"block", "blocking", "hog", "stall"}.isdisjoint(
        name_parts(function.name)
    )


def _blocker(call: Site[cst.Call], depth: int) -> tuple[Site[cst.Call], str] | None:
    name, owner = last_name(call.node), receiver(call)
    if sleep := sleep_at(call):
        advice = "wait on the condition without blocking, as with `reactlint.testing.eventually`"
        return (call, advice) if sleep.blocks_the_thread and sleep.seconds != 0 else None
    if name == "run" and bridge_at(call):
        return call, "await `should(stream).emit()` or another stream assertion"
    if name in _BLOCKING and owner and is_instance(value_of(owner), _BLOCKING[name][0]):
        return None if _is_finished(call, owner) else (call, _BLOCKING[name][1])
    may_block = depth and name in _helpers_that_may_block(call.module)
    helper = helper_called(call) if may_block else None
    for line in (
        helper.statements if helper and not helper.is_async and not is_tidying(name) else ()
    ):
        for inner in calls_in(line) if not in_cleanup(line) else ():
            if found := _blocker(inner, depth - 1):
                return found
    return None


def _is_finished(call: Site[cst.Call], owner: Site[Any]) -> bool:
    if constant(argument(call, 0, "timeout")) == 0:
        return True
    names, made = flow.variables(owner.text), value_of(owner).site
    pools = made.statement.ancestors() if made and made.scope is call.scope else ()
    if any("Executor" in pool.code and not pool.contains(call.statement) for pool in pools):
        return True
    earlier = list(flow.before(call.statement))
    if any(flow.shares_variable(it, names) and _FINISHED.search(it.code) for it in earlier):
        return True
    # The test has awaited its exchange with the thread, and now only tidies it away.
    since_start = takewhile(lambda line: not flow.shares_variable(line, names), earlier)
    has_awaited = any(
        re.search(r"\b(await|async)\b", it.code) and not sleeps_in(it) for it in since_start
    )
    needs_loop = bool(call.scope.mentioning("run_coroutine_threadsafe"))
    return has_awaited and not needs_loop and last_name(call.node) != "wait"
