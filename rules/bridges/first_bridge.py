from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import Fault, Site, has_deadline, rule

from ._bridges import BRIDGES, bridge_at, should_advice
from ._fixes import to_should


@rule(
    "RL302",
    "warning",
    on=(cst.Await, cst.Call),
    screen=BRIDGES,
    yields_to=("RL305", "RL301", "RL304"),
)
def first_bridge(site: Site[Any]) -> Iterator[Fault]:
    """Checks for a stream that is awaited or run for just its first item.

    ## Why is this bad?
    `first`, `first_or_default` and `take(1)` accept whatever item comes first. Such a test often
    works today, but if a regression means that nothing comes, the test hangs with no message.

    ## Example
    ```python
    async def test_parcel_is_sent(depot):
        assert await depot.scans.pipe(ops.first()) == "sent"
    ```

    ## Use instead
    ```python
    async def test_parcel_is_sent(depot):
        await should(depot.scans).be("sent")
    ```

    ## What is not reported
    - A stream that the test builds from its own items, such as
      `reactivex.of(1, 2).pipe(ops.first())`.
    - An item that is chosen by a predicate and has a deadline, as with
      `ops.first(is_sent), ops.timeout(5)`.
    - The `first()` of an ORM or a data frame, such as `await Parcel.filter(sent=True).first()`.

    ## Fix safety
    The fix writes `should(...).emit()` or `.match(...)`, which gives the same item. It is unsafe,
    because it adds a deadline.
    """
    bridge = bridge_at(site)
    cut = bridge.stream.first_item_operator if bridge else None
    if bridge is None or cut is None:
        return
    stream = bridge.stream
    thread = None if bridge.blocks else stream.feeding_thread
    is_bounded = stream.has_deadline or has_deadline(bridge.expression)
    if not thread and (stream.is_literal or (stream.selects_items and is_bounded)):
        return
    if stream.creator == "timer" and site.is_dropped:
        return  # This is a sleep, which is left to RL201.
    if thread:
        message = "the first item comes from another thread, which does not wake the event loop"
    elif stream.selects_items:
        message = "this wait has no deadline, so it hangs if no item matches"
    elif is_bounded:
        message = "this accepts the stream's first item, whatever that is"
    else:
        message = "this accepts the stream's first item, whatever that is, and hangs if none comes"
    related = {cut.call: "this keeps only the first item"}
    if thread:
        related[thread] = "this uses another thread"
    yield Fault(
        site,
        message,
        should_advice(site.module),
        related=related,
        fix=to_should(bridge),
        subject=stream.site,
    )
