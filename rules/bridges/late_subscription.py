import re
from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    Statement,
    arguments,
    called_name,
    checks_in,
    confirms_something,
    expects_an_error,
    flow,
    is_observable,
    last_name,
    reaches_rx,
    receiver,
    rule,
    value_of,
    words,
)

_HOT = ("reactivex.Subject", "aioreactive.AsyncSubject", "aioreactive.testing.AsyncTestSubject")
_EMITS = ("on_next", "asend")
_INERT = (*_EMITS, "on_completed", "on_error", "aclose")


@rule("RL306", "warning", on=cst.Call, screen=words(*_EMITS).only_if(reaches_rx))
def late_subscription(call: Site[cst.Call]) -> Iterator[Fault]:
    """A hot subject that emits before anything can have subscribed.

    The item is lost, so whatever waits for it later hangs. Building a pipeline does not subscribe,
    and `ensure_future` subscribes only on the loop's next turn.

    ## Flagged
    ```python
    async def test_door_opens():
        opened = Subject()
        opened.on_next("door")
        await should(opened).be("door")
    ```

    ## Instead
    ```python
    async def test_door_opens():
        opened = Subject()
        heard = should(opened).be("door")
        opened.on_next("door")
        await heard
    ```

    ## Left alone
    Replaying subjects, a subject that is already handed to other code, and a test of the loss
    itself.
    """
    owner, statement = receiver(call), call.statement
    if (
        owner is None
        or type(owner.node) is not cst.Name
        or last_name(call.node) not in _EMITS
        or call.in_lambda
    ):
        return
    value = value_of(owner)
    made = value.site
    if (
        value.name not in _HOT
        or made is None
        or made.scope is not call.scope
        or made.stored_as != owner.text
    ):
        return
    listeners = list(_listeners(owner.text, statement))
    if (
        not listeners
        or flow.enclosing_loop(statement) in listeners[0].ancestors()
        and flow.enclosing_loop(statement)
    ):
        return
    first = min(listeners, key=lambda line: line.index)
    if (
        first.index <= statement.index
        or any(line.scope is not call.scope for line in listeners)
        or _tests_the_loss(call, first)
    ):
        return
    yield Fault(
        call,
        f"nothing has subscribed to `{owner.text}` yet, so this item is lost",
        "subscribe first, as in `heard = should(subject).emit()`, or use a `ReplaySubject`",
        related={first: "the subscription starts here"},
    )


def _listeners(name: str, emission: Statement, hops: int = 4) -> Iterator[Statement]:
    """The statements that subscribe to a stream, or hand it to code that may."""
    for use in flow.uses_of(name, emission.scope):
        whole = use
        while (
            (method := whole.parent)
            and (outer := method.parent)
            and type(outer.node) is cst.Call
            and type(method.node) is cst.Attribute
        ):
            if not is_observable(value_of(outer)):
                break
            whole = outer
        parent, taker = whole.parent, whole.passed_to
        if (
            parent
            and type(parent.node) is cst.Attribute
            and parent.node.attr.value in _INERT
            and parent.parent
            and type(parent.parent.node) is cst.Call
        ):
            if use.scope is emission.scope:
                continue
        if (
            taker
            and called_name(taker) == "asyncio.ensure_future"
            and not _yields_before(use.statement, emission)
        ):
            whole = taker
        is_stored = whole.stored_as.isidentifier() and not whole.is_awaited
        if is_stored and hops and whole.stored_as != name:
            yield from _listeners(whole.stored_as, emission, hops - 1)
        else:
            yield use.statement


def _yields_before(start: Statement, emission: Statement) -> bool:
    return any("await" in line.code for line in flow.after(start) if line.index < emission.index)


def _tests_the_loss(call: Site[cst.Call], listener: Statement) -> bool:
    """It goes on to show that only later items arrive, or that none does."""
    later = [listener, *flow.after(listener)]
    emission = call.at(call.node.func).text
    item = arguments(call)[0].text if call.node.args else "None"
    checks = [line for line in later if checks_in(line)]
    if any(re.search(rf"(?<!\w){re.escape(item)}(?!\w)(?! not in)", line.text) for line in checks):
        return False
    emits_again = any(emission in line.code for line in later)
    return (
        emits_again
        or expects_an_error(listener)
        or (bool(checks) and not confirms_something(checks))
    )
