from collections.abc import Iterator

import libcst as cst

from reactlint.api import Fault, Site, edits, rule, screens, sleep_at

from ._fixes import to_eventually
from ._sleep_purpose import dependant_of, is_fixed_wait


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
    `sleep(0)`, polling loops, background code, virtual clocks, a sleep that is meant to be cut
    short, a window in which nothing must happen, one that outlasts an expiry, one before a step
    that waits by itself, and the spacing of timestamps or stimuli.

    ## Fix
    Unsafe: retries the assertions that follow with `eventually`, if they have no side effects, each
    awaits a change, and none was made before the sleep.
    """
    sleep = sleep_at(call)
    if sleep is None or not is_fixed_wait(sleep):
        return
    dependant = dependant_of(sleep)
    if dependant is None:
        return
    advice = "wait on the condition with a deadline: an event, or `reactlint.testing.eventually`"
    length = "a fixed time" if sleep.seconds is None else f"{sleep.seconds:g} s"
    yield Fault(
        call,
        f"sleeping for {length} is a guess at how long the work takes",
        edits.noting_the_dependency(advice, call.module),
        related={dependant.statement: dependant.label},
        fix=to_eventually(sleep),
        seconds=sleep.seconds or 0,
    )
