from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Relation,
    Site,
    Statement,
    Style,
    arguments,
    called_name,
    checks_among,
    checks_in,
    claims_among,
    confirms_something,
    expects_an_error,
    flow,
    is_observable,
    last_name,
    receiver,
    rule,
    screens,
    value_of,
    words,
)

_HOT = ("reactivex.Subject", "aioreactive.AsyncSubject", "aioreactive.testing.AsyncTestSubject")
_EMITS = ("on_next", "asend")
_INERT = (*_EMITS, "on_completed", "on_error", "aclose")


@rule("RL306", "warning", on=cst.Call, screen=words(*_EMITS).only_if(screens.reaches_rx))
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
    if value.name not in _HOT or made is None or made.scope is not call.scope:
        return
    if owner.path not in made.statement.binds or made.passed_to:
        return
    if flow.is_used_everywhere(owner.path, call.scope):
        return
    listeners = sorted(_listeners(owner.path, statement), key=lambda line: line.index)
    if not listeners or any(line.scope is not call.scope for line in listeners):
        return
    first, loop = listeners[0], flow.enclosing_loop(statement)
    if (
        first.index <= statement.index
        or (loop and loop.contains(first))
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
        while (outer := whole.method_call) and is_observable(value_of(outer)):
            whole = outer
        if outer and last_name(outer.node) in _INERT and use.scope is emission.scope:
            continue
        taker = whole.passed_to
        is_scheduled = taker is not None and called_name(taker) == "asyncio.ensure_future"
        if taker and is_scheduled and not _yields_before(use.statement, emission):
            whole = taker
        alias = whole.stored_as
        if alias.isidentifier() and alias != name and hops and not whole.is_awaited:
            yield from _listeners(alias, emission, hops - 1)
        else:
            yield use.statement


def _yields_before(start: Statement, emission: Statement) -> bool:
    return any(line.awaits for line in flow.after(start) if line.index < emission.index)


def _tests_the_loss(call: Site[cst.Call], listener: Statement) -> bool:
    """It goes on to show that only later items arrive, or that none does."""
    later = [listener, *flow.after(listener)]
    checks = [line for line in later if checks_in(line)]
    expected = (it for it in claims_among(checks) if it.relation is not Relation.NOT_IN)
    sides = [side for claim in expected for side in claim.sides] + [
        it.site for it in checks_among(checks) if it.style is Style.STREAM
    ]
    if any(side.contains(item) for side in sides for item in arguments(call)[:1]):
        return False
    emits_again = any(Site.of(line).contains(call.at(call.node.func)) for line in later)
    return (
        emits_again
        or expects_an_error(listener)
        or (bool(checks) and not confirms_something(checks))
    )
