from collections.abc import Iterator

import libcst as cst

from reactlint.api import Fault, Site, arguments, has_deadline, rule

from ._bridges import BRIDGES, bridge_at, should_advice


@rule("RL303", "warning", on=cst.Await, screen=BRIDGES, yields_to=("RL305", "RL301", "RL302"))
def await_observable(site: Site[cst.Await]) -> Iterator[Fault]:
    """Any other `await` of an observable that has no deadline, or is fed from another thread.

    `await` returns only when the stream completes, with its last item. A signal from another thread
    does not wake the loop, so even `wait_for` takes its whole timeout. This is a house rule: the
    bridge often works today, and turns tomorrow's regression into a hang with no message.

    ## Flagged
    ```python
    async def test_departures(gate):
        assert await gate.departures.pipe(ops.to_list()) == [12, 30]
    ```

    ## Instead
    ```python
    async def test_departures(gate):
        await should(gate.departures.pipe(ops.to_list())).be([12, 30])
    ```

    ## Left alone
    A source that the test builds from `of`, `just` or `from_iterable`, a timer, and awaiting a
    coroutine that returns an observable.
    """
    bridge = bridge_at(site)
    if bridge is None:
        return
    stream = bridge.stream
    thread = stream.feeding_thread
    is_timer = (
        stream.creator == "timer"
        and stream.source.site is not None
        and len(arguments(stream.source.site)) == 1
    )
    if thread:
        message = "this observable is fed from another thread, which does not wake the loop"
    elif stream.is_literal or is_timer or stream.has_deadline or has_deadline(bridge.expression):
        return
    else:
        message = "awaiting an observable has no deadline, and hangs unless the stream completes"
    related = {thread: "another thread"} if thread else {}
    yield Fault(site, message, should_advice(site.module), related=related, subject=stream.site)
