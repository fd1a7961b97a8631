from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Site,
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
    """A poll, `Event.wait()`, `Queue.get()` or `join()` in the test flow with no deadline.

    When the code breaks, the suite hangs with no message instead of failing.

    ## Flagged
    ```python
    async def test_pump_starts(pump):
        while not pump.on:
            await asyncio.sleep(0.01)
    ```

    ## Instead
    ```python
    async def test_pump_starts(pump):
        async with asyncio.timeout(5):
            while not pump.on:
                await asyncio.sleep(0.01)
    ```

    ## Left alone
    An enclosing timeout, a loop that watches the clock or counts its tries, and pytest-timeout.
    """
    statement = site.statement
    if type(site.node) is cst.While:
        poll = poll_at(statement) if any(map(sleeps_in, statement.inside())) else None
        is_endless = poll is not None and not poll.is_bounded
        at: Any = statement
        what = "this poll"
    else:
        owner, name = receiver(site), last_name(site.node)
        takes_no_limit = name in _BLOCKING and not site.node.args
        is_endless = bool(
            takes_no_limit and owner and is_instance(value_of(owner), *_BLOCKING[name])
        )
        is_endless = (
            is_endless
            and (site.is_awaited or value_of(site).kind is not Kind.COROUTINE)
            and not site.in_lambda
        )
        at, what = site, f"`{name}()`"
    if is_endless and in_test_flow(statement) and not has_deadline(site):
        yield Fault(at, f"{what} has no deadline, so a regression hangs the suite", _ADVICE)
