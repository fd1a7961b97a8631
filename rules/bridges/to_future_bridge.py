from collections.abc import Iterator

import libcst as cst

from reactlint.api import Fault, Site, called_name, rule, stream_of, words

from ._bridges import bridge_at, should_advice
from ._fixes import to_should


@rule(
    "RL301",
    "warning",
    on=cst.Call,
    screen=words("to_future", "to_future_", "_to_future"),
    yields_to=("RL305",),
)
def to_future_bridge(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for RxPY's `to_future`, as an operator or a fluent method.

    ## Why is this bad?
    The future has no deadline, and accepts the stream's last item, whatever that is. Such a test
    often works today, but if a regression keeps the stream open, the test hangs with no message.

    The future is also not thread-safe: a signal from another thread does not wake the event loop.
    Time operators cause just that, because `to_future` passes no scheduler and they fire on timer
    threads.

    ## Example
    ```python
    async def test_last_scan(depot):
        assert await depot.scans.pipe(ops.to_future()) == "sent"
    ```

    ## Use instead
    ```python
    async def test_last_scan(depot):
        await should(depot.scans).be("sent")
    ```

    ## What is not reported
    - Another library's function of that name, such as `tasks.to_future(job)`.
    - A method of that name on an object that is not known to be an observable, such as
      `job.to_future()`.
    - The first item of a replaying stream after a change, which RL305 reports instead.

    ## Fix safety
    The fix rewrites `first(), to_future()` to `should(...).emit()`, which gives the same item. It
    is unsafe, because it adds a deadline.
    """
    if called_name(call) != "reactivex.operators.to_future":
        return
    pipeline = call.passed_to or call
    stream = stream_of(pipeline)
    thread = stream.feeding_thread if stream else None
    message = "`to_future` has no deadline, and accepts the last item, whatever that is"
    if thread or (stream and stream.uses_timers):
        message = "`to_future` is fed from another thread, which does not wake the event loop"
    bridge = bridge_at(pipeline.parent) if pipeline.parent else None
    yield Fault(
        call if call.passed_to else call.at(getattr(call.node.func, "attr", call.node)),
        message,
        should_advice(call.module),
        related={thread: "this uses another thread"} if thread else {},
        fix=to_should(bridge) if bridge else None,
        subject=pipeline,
    )
