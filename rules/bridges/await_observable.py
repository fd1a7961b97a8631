from collections.abc import Iterator

import libcst as cst

from reactlint.api import Fault, Site, arguments, has_deadline, rule

from ._bridges import BRIDGES, bridge_at, should_advice


@rule("RL303", "warning", on=cst.Await, screen=BRIDGES, yields_to=("RL305", "RL301", "RL302"))
def await_observable(site: Site[cst.Await]) -> Iterator[Fault]:
    """Checks for an `await` of an observable that has no deadline, or is fed from another thread.

    ## Why is this bad?
    `await` returns only when the stream completes, with its last item. Such a test often works
    today, but if a regression keeps the stream open, the test hangs with no message.

    A signal from another thread does not wake the event loop, so even `wait_for` takes its whole
    timeout.

    ## Example
    ```python
    async def test_departures(gate):
        assert await gate.departures.pipe(ops.to_list()) == [12, 30]
    ```

    ## Use instead
    ```python
    async def test_departures(gate):
        await should(gate.departures.pipe(ops.to_list())).be([12, 30])
    ```

    ## What is not reported
    - A stream that the test builds from its own items, such as `await reactivex.of(1, 2)`.
    - A single timer: `await reactivex.timer(1)`.
    - A stream with a deadline, such as `ops.timeout(5)` or `asyncio.wait_for(stream, 5)`, unless
      another thread feeds it.
    - A coroutine that returns an observable, such as `await gate.connect()`.
    - An `await` that RL301, RL302 or RL305 reports.
    """
    bridge = bridge_at(site)
    if bridge is None:
        return
    stream = bridge.stream
    thread = stream.feeding_thread
    timer = stream.source.site if stream.creator == "timer" else None
    fires_once = timer is not None and len(arguments(timer)) == 1
    if thread:
        message = "this observable is fed from another thread, which does not wake the event loop"
    elif stream.is_literal or fires_once or stream.has_deadline or has_deadline(bridge.expression):
        return
    else:
        message = "awaiting an observable has no deadline, and hangs unless the stream completes"
    related = {thread: "this uses another thread"} if thread else {}
    yield Fault(site, message, should_advice(site.module), related=related, subject=stream.site)
