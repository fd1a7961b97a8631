from collections.abc import Iterator

import libcst as cst

from reactlint.api import Fault, Site, Sleep, edits, is_fixed_wait, rule, screens, sleep_at

from ._fixes import to_retry
from ._sleep_purpose import dependant_of
from ._timers import timers_of

# By the package that sleeps.
_OWN_WAITS = {
    "asyncio": "an `asyncio.Event` under `asyncio.wait_for`",
    "anyio": "an `anyio.Event` under `anyio.fail_after`",
    "trio": "a `trio.Event` under `trio.fail_after`",
    "time": "a `threading.Event` with a timeout",
    "tornado": "a `tornado.locks.Event` with a timeout",
    "gevent": "a `gevent.event.Event` with a timeout",
    "playwright": "Playwright's `expect`",
    "twisted": "a `Deferred` with `addTimeout`",
}
_VIRTUAL_CLOCKS = {
    "asyncio": "run it on a virtual clock, such as looptime's",
    "anyio": "run it on a virtual clock, such as trio's `autojump_clock`",
    "trio": "run it on the `autojump_clock`",
    "time": "give the code a clock that the test moves",
    "twisted": "give the code a `task.Clock`",
}
_WITHOUT_WAIT_HELPERS = ("playwright", "twisted", "gevent")


@rule(
    "RL201",
    "warning",
    on=cst.Call,
    screen=screens.SLEEPS,
    yields_to=("RL101", "RL102", "RL301", "RL304"),
)
def sleep_as_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    """A fixed sleep that stands in for a condition.

    The length is a guess: too short on a busy machine, where the test flakes, and wasted time
    everywhere else. A sleep counts when an assertion, a read, a cancellation or a step that needs a
    peer depends on it, or when it ends a start-up helper. It covers `time`, asyncio, anyio, trio,
    gevent, Tornado, Twisted, Playwright, Textual, an awaited `reactivex.timer`, a helper that only
    sleeps, and the functions in `sleep-functions`.

    ## Flagged
    ```python
    async def test_kiln_heats(kiln):
        kiln.fire()
        await asyncio.sleep(0.5)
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
    `sleep(0)` and an async sleep of a millisecond, polling loops, background code, virtual clocks,
    a sleep that is meant to be cut short, a window in which nothing must happen, one that outlasts
    an expiry, and the spacing of timestamps or stimuli. A sleep right after a poll or a join, or
    before a step that waits by itself. One before a stop, where what is then checked does not
    depend on how far the work got. One that only gives a waiter time to block, or a `socketserver`
    time to start.

    ## Fix
    Unsafe: retries the reads and assertions that follow with `until` or `eventually`, if they have
    no side effects and expect a change. A timer of the test shortens the retry, or rules it out.
    See [sleeps to retries](command-line.md#sleeps-to-retries).
    """
    sleep = sleep_at(call)
    if sleep is None or not is_fixed_wait(sleep):
        return
    dependant = dependant_of(sleep)
    if dependant is None and not sleep.is_proven_needed:
        return
    length = "a fixed time" if sleep.seconds is None else f"{sleep.seconds:g} s"
    yield Fault(
        call,
        f"sleeping for {length} is a guess at how long the work takes",
        _advice(sleep),
        related={dependant.statement: dependant.label} if dependant else {},
        fix=to_retry(sleep),
        seconds=sleep.seconds or 0,
    )


def _advice(sleep: Sleep) -> str:
    module, package = sleep.call.module, sleep.name.partition(".")[0]
    advice = f"wait on the condition: use {_OWN_WAITS.get(package, 'an event with a deadline')}"
    if package in _VIRTUAL_CLOCKS and any(it.is_tested for it in timers_of(sleep)):
        advice = f"it races a timer of the test: {_VIRTUAL_CLOCKS[package]}. Or {advice}"
    if package in _WITHOUT_WAIT_HELPERS:
        return advice
    if helper := edits.own_polling_helper(module, sleep.call.scope.is_async):
        return f"{advice}, or this project's `{helper}`"
    return edits.noting_the_dependency(f"{advice}, or `reactlint.testing.eventually`", module)
