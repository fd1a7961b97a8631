from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Site,
    Statement,
    has_deadline,
    in_test_flow,
    is_instance,
    keywords,
    last_name,
    poll_at,
    receiver,
    rule,
    sleeps_in,
    value_of,
    words,
)

# The methods that can block for ever, and the classes that have them.
_BLOCKING = {
    "wait": ("asyncio.Event", "threading.Event", "anyio.Event", "trio.Event"),
    "get": ("asyncio.Queue", "queue.Queue"),
    "join": ("asyncio.Queue", "queue.Queue", "threading.Thread", "multiprocessing.Process"),
}
_ADVICE = "give it a deadline, such as `asyncio.timeout(...)` or `timeout=`, or use pytest-timeout"


@rule(
    "RL202",
    "warning",
    on=(cst.While, cst.Call),
    screen=keywords("while") | words(*_BLOCKING),
    default=False,
    yields_to=("RL102", "RL304"),
)
def unbounded_wait(site: Site[Any]) -> Iterator[Fault]:
    """Checks for a test-flow poll, `Event.wait()`, `Queue.get()` or `join()` with no deadline.

    ## Why is this bad?
    When the code breaks, the suite hangs with no message instead of failing.

    ## Example
    ```python
    async def test_pump_starts(pump):
        while not pump.on:
            await asyncio.sleep(0.01)
    ```

    ## Use instead
    ```python
    async def test_pump_starts(pump):
        async with asyncio.timeout(5):
            while not pump.on:
                await asyncio.sleep(0.01)
    ```

    ## What is not reported
    - A wait under a deadline, such as `asyncio.wait_for(ready.wait(), 5)`, also in a caller.
    - A poll that watches the clock or counts its attempts, such as `for _ in range(100)`.
    - A test that runs under pytest-timeout, by a setting or by `@pytest.mark.timeout(5)`.
    """
    statement = site.statement
    at: Statement | Site[Any]
    if type(site.node) is cst.While:
        at, what, is_unbounded = statement, "this poll", _is_an_unbounded_poll(statement)
    else:
        at, what, is_unbounded = site, f"`{last_name(site.node)}()`", _blocks_without_limit(site)
    if is_unbounded and in_test_flow(statement) and not has_deadline(site):
        yield Fault(at, f"{what} has no deadline, so a regression hangs the suite", _ADVICE)


def _is_an_unbounded_poll(loop: Statement) -> bool:
    poll = poll_at(loop) if any(map(sleeps_in, loop.inside())) else None
    return poll is not None and not poll.is_bounded


def _blocks_without_limit(call: Site[cst.Call]) -> bool:
    """Return True for a wait on an event, a queue or a thread that is given no timeout."""
    owner, classes = receiver(call), _BLOCKING.get(last_name(call.node))
    if owner is None or classes is None or call.node.args or call.in_lambda:
        return False
    runs_here = call.is_awaited or value_of(call).kind is not Kind.COROUTINE
    return runs_here and is_instance(value_of(owner), *classes)
