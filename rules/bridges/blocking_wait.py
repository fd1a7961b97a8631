from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Module,
    Scope,
    Site,
    Statement,
    edits,
    in_cleanup,
    last_name,
    receiver,
    references,
    role_of,
    rule,
    screens,
    sleep_at,
    spawns_in,
    vocabulary,
)

from ._blockers import HANDLES, RETRIES, Blocker, Way, blocker_at, blocker_behind, runs_at_once
from ._fixes import to_async_form, to_async_sleep
from ._libraries import library_of, to_thread
from ._starved import may_need_the_loop

_WAITS = ("run", "should", *HANDLES, *RETRIES)


def _may_block(statement: Statement) -> bool:
    code = statement.code
    is_one_awaited_call = code.startswith("await ") and code.count("(") == 1
    is_in_async_code = any(scope.is_async for scope in statement.scope.outward())
    return is_in_async_code and "(" in code and not (is_one_awaited_call or statement.defines)


def _blocking_words(module: Module) -> frozenset[str]:
    helpers = screens.helpers_mentioning(module, ("sleep", *_WAITS), only_sync=True)
    return helpers | module.with_aliases(_WAITS)


@rule(
    "RL304",
    "warning",
    on=cst.Call,
    screen=(screens.SLEEPS | screens.STREAM_CHECKS | screens.calls_from(_blocking_words))
    .only_if(lambda module: "async" in module.words)
    .where(_may_block),
)
def blocking_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    """A wait that blocks the event loop while something may need it.

    While it lasts nothing on the loop runs. Work that needs the loop hangs, a check that nothing
    happened proves nothing, and no async timeout can interrupt it. This covers `time.sleep` in a
    poll or between a step and its check, `Observable.run()`, the sync forms of `eventually`,
    `consistently`, `until` and `should`, and sync helpers that do one of these. It also covers
    `Thread.join()`, a concurrent future's `result()` and `threading.Event.wait()` where the other
    side visibly uses the loop.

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
    A wait on another process, or on a thread that does not use the loop. A sleep on a retry path,
    or one that spaces timestamps. The pause of a sync driver, such as a browser's. Fakes and
    cleanup. RL201 judges those sleeps.
    `# noqa: ASYNC251` suppresses this rule, and RL201 with it.

    ## Fix
    Unsafe: turns `time.sleep` or a wait helper into its async form.
    """
    if call.is_awaited:
        return
    own = blocker_at(call) if call.scope.is_async else None
    blocker = own or blocker_behind(call)
    if blocker is None or not _runs_on_the_loop(call) or in_cleanup(call.statement):
        return
    if not may_need_the_loop(blocker, call):
        return
    sleep = sleep_at(call)
    fix = to_async_form(call) if own and own.way is Way.SYNC_FORM else None
    yield Fault(
        call,
        f"`{call.at(call.node.func).text}` blocks the event loop",
        _advice(own) if own else f"make it async, or await it through `{to_thread(call.scope)}`",
        related={} if own else {blocker.call: "it blocks here"},
        fix=to_async_sleep(sleep) if sleep else fix,
        seconds=(sleep.seconds or 0) if sleep else 0,
    )


def _runs_on_the_loop(call: Site[cst.Call]) -> bool:
    is_deferred = call.in_lambda or any(
        type(it.node) is cst.GeneratorExp and it.passed_to and receiver(it.passed_to)
        for it in call.ancestors()
    )
    return not is_deferred and not call.statement.defines and _is_the_tests_own(call.scope)


def _is_the_tests_own(function: Scope) -> bool:
    """Async test flow or its task, or a function nested in one and called there. No fake."""
    parent = function.parent
    if parent is None or not parent.is_function:
        return function.is_async and role_of(function).is_flow
    if function.is_async:
        is_task = any(spawn.function is function for spawn in spawns_in(parent))
        return role_of(function).is_flow or (is_task and function.name not in vocabulary.HOGGING)
    uses = references(function)
    is_called = any(it.called_as and it.scope is parent and not it.in_lambda for it in uses)
    return is_called and runs_at_once(function) and _is_the_tests_own(parent)


def _advice(blocker: Blocker) -> str:
    call = blocker.call
    name, library = last_name(call.node), library_of(call.scope)
    match blocker.way:
        case Way.POLL:
            return f"await `{library}.sleep` between the rounds"
        case Way.HANDLE if name == "result" and library == "asyncio":
            return "await `asyncio.wrap_future(future)`"
        case Way.HANDLE:
            return f"await `{to_thread(call.scope)}({call.at(call.node.func).text})`"
        case Way.SYNC_FORM if name == "wait":
            return "await it, without `.wait()`"
        case Way.SYNC_FORM:
            return f"use `async {call.statement.keyword}`"
        case Way.STREAM:
            advice = "await `reactlint.testing.should(stream).emit()` or another stream assertion"
        case Way.SLEEP:
            advice = "wait without blocking, as with `async for` and `reactlint.testing.eventually`"
    return edits.noting_the_dependency(advice, call.module)
