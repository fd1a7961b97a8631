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
)

from ._blockers import (
    HANDLES,
    RETRIES,
    Blocker,
    WaitKind,
    blocker_at,
    blocker_in_helper,
    runs_when_called,
)
from ._fixes import to_async_form, to_async_sleep
from ._libraries import library_of, to_thread
from ._loop_users import may_need_the_loop

_WAITS = ("run", "should", *HANDLES, *RETRIES)


def _may_block(statement: Statement) -> bool:
    """Return True for a statement in async code with a call that is not awaited."""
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
    """Checks for a wait that blocks the event loop while other work may need the loop.

    The rule covers:

    - `time.sleep` in a poll, or between a step and its check.
    - `Observable.run()`, and the sync forms of `eventually`, `consistently`, `until` and `should`.
    - A sync helper that does one of these.
    - `Thread.join()`, a concurrent future's `result()` and `threading.Event.wait()`, if the other
      thread visibly uses the loop.

    ## Why is this bad?
    Nothing runs on the loop during the wait. Work that needs the loop hangs, a check that nothing
    happened proves nothing, and no async timeout can interrupt the wait.

    ## Example
    ```python
    async def test_kiln_heats(kiln):
        kiln.fire()
        time.sleep(0.2)
        assert kiln.hot
    ```

    ## Use instead
    ```python
    async def test_kiln_heats(kiln):
        kiln.fire()
        async for attempt in eventually():
            with attempt:
                assert kiln.hot
    ```

    ## What is not reported
    - A fixed sleep after which the loop gets a turn, as before `assert await kiln.is_hot()`. That
      sleep is left to RL201.
    - A wait for a thread that does not visibly use the loop, such as `Thread(target=count).join()`.
    - A wait for work that may have finished, such as `job.result()` after
      `await asyncio.wrap_future(job)`.
    - A wait in a fake, in cleanup, or in a function that is given to `asyncio.to_thread`.
    - A line with `# noqa: ASYNC251`, which suppresses both this rule and RL201.

    ## Fix safety
    The fix turns `time.sleep` or a wait helper into its async form. It is unsafe, because other
    tasks then run during the wait.
    """
    if call.is_awaited:
        return
    direct = blocker_at(call) if call.scope.is_async else None
    blocker = direct or blocker_in_helper(call)
    if blocker is None or _is_deferred(call) or not _is_run_by_the_loop(call.scope):
        return
    if in_cleanup(call.statement) or not may_need_the_loop(blocker, call):
        return
    sleep = sleep_at(call)
    fix = to_async_form(call) if direct and direct.kind is WaitKind.SYNC_FORM else None
    yield Fault(
        call,
        f"`{call.at(call.node.func).text}` blocks the event loop",
        _advice(direct)
        if direct
        else f"make the helper async, or await it through `{to_thread(call.scope)}`",
        related={} if direct else {blocker.call: "the helper blocks here"},
        fix=to_async_sleep(sleep) if sleep else fix,
        seconds=(sleep.seconds or 0) if sleep else 0,
    )


def _is_deferred(call: Site[cst.Call]) -> bool:
    """Return True if a call is in a lambda, or in a generator that may run elsewhere."""
    generators = (outer for outer in call.ancestors() if type(outer.node) is cst.GeneratorExp)
    return call.in_lambda or any(
        generator.passed_to and receiver(generator.passed_to) for generator in generators
    )


def _is_run_by_the_loop(function: Scope) -> bool:
    """Return True if the function runs on the test's event loop.

    That holds for async test flow, for a task that it starts, and for a nested sync function that
    one of these calls.
    """
    parent = function.parent
    if parent is None or not parent.is_function:
        return function.is_async and role_of(function).is_flow
    if function.is_async:
        is_task = any(spawn.function is function for spawn in spawns_in(parent))
        return is_task or role_of(function).is_flow
    uses = references(function)
    is_called = any(use.called_as and use.scope is parent and not use.in_lambda for use in uses)
    return is_called and runs_when_called(function) and _is_run_by_the_loop(parent)


def _advice(blocker: Blocker) -> str:
    call = blocker.call
    name, library = last_name(call.node), library_of(call.scope)
    match blocker.kind:
        case WaitKind.POLL:
            return f"await `{library}.sleep` between the attempts"
        case WaitKind.HANDLE if name == "result" and library == "asyncio":
            return "await `asyncio.wrap_future(future)`"
        case WaitKind.HANDLE:
            return f"await `{to_thread(call.scope)}({call.at(call.node.func).text})`"
        case WaitKind.SYNC_FORM if name == "wait":
            return "await it, without `.wait()`"
        case WaitKind.SYNC_FORM:
            return f"use `async {call.statement.keyword}`"
        case WaitKind.STREAM:
            advice = "await `reactlint.testing.should(stream).emit()` or another stream assertion"
        case WaitKind.SLEEP:
            advice = (
                f"await `{library}.sleep` if only time must pass, or else retry the check with "
                "`async for` and `reactlint.testing.eventually`"
            )
    return edits.adapt_wait_advice(advice, call.module)
