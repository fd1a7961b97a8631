from collections.abc import Iterator
from typing import Any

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
    effects,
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
_SIGNALS = (*_EMITS, "on_completed", "on_error", "aclose")


@rule("RL306", "warning", on=cst.Call, screen=words(*_EMITS).only_if(screens.reaches_rx))
def late_subscription(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a hot subject that emits before anything can have subscribed.

    ## Why is this bad?
    The item is lost, so whatever waits for it later hangs. Building a pipeline does not subscribe,
    and `ensure_future` subscribes only on the event loop's next turn.

    ## Example
    ```python
    async def test_door_opens():
        opened = Subject()
        opened.on_next("door")
        await should(opened).be("door")
    ```

    ## Use instead
    ```python
    async def test_door_opens():
        opened = Subject()
        heard = should(opened).be("door")
        opened.on_next("door")
        await heard
    ```

    ## What is not reported
    - A subject that replays its items, such as `ReplaySubject()`.
    - A subject that other code may have subscribed to, as after `harbour.listen(bell)`.
    - A test that shows that early items are lost, such as `assert heard == ["late"]` after an early
      and a late item.
    """
    owner, emission = receiver(call), call.statement
    if last_name(call.node) not in _EMITS or call.in_lambda:
        return
    if owner is None or type(owner.node) is not cst.Name:
        return
    if not _is_local_hot_subject(owner) or flow.has_too_many_uses(owner.path, call.scope):
        return
    listeners = list(_listeners(owner.path, emission))
    if not listeners or any(_may_run_before(listener, emission) for listener in listeners):
        return
    first = min(listeners, key=lambda listener: listener.index)
    if _expects_the_item_to_be_lost(call, first):
        return
    yield Fault(
        call,
        f"nothing has subscribed to `{owner.text}` yet, so this item is lost",
        "subscribe first, as in `heard = should(subject).emit()`, or use a `ReplaySubject`",
        related={first: "the subscription starts here"},
    )


def _is_local_hot_subject(variable: Site[Any]) -> bool:
    """Return True if the variable holds a hot subject that was created in the same function."""
    value = value_of(variable)
    if value.name not in _HOT or value.site is None or value.site.passed_to:
        return False
    return flow.definitions_reaching(variable.path, variable.statement) == [value.site.statement]


def _may_run_before(statement: Statement, other: Statement) -> bool:
    if statement is other or statement.scope is not other.scope:
        return True
    return other in flow.reachable_from(flow.edges_from(statement))


def _listeners(name: str, emission: Statement, hops: int = 4) -> Iterator[Statement]:
    """Yield the statements that subscribe to a stream, or hand it to code that may."""
    for use in flow.uses_of(name, emission.scope):
        whole = use
        while (outer := whole.method_call) and is_observable(value_of(outer)):
            whole = outer
        if outer and last_name(outer.node) in _SIGNALS and use.scope is emission.scope:
            continue
        consumer = whole.passed_to
        is_scheduled = consumer is not None and called_name(consumer) == "asyncio.ensure_future"
        if consumer and is_scheduled and not _awaits_between(use.statement, emission):
            whole = consumer
        alias = whole.stored_as
        if alias.isidentifier() and alias != name and hops and not whole.is_awaited:
            yield from _listeners(alias, emission, hops - 1)
        else:
            yield use.statement


def _awaits_between(start: Statement, end: Statement) -> bool:
    return any(later.awaits for later in flow.after(start) if later.index < end.index)


def _expects_the_item_to_be_lost(call: Site[cst.Call], listener: Statement) -> bool:
    """Return True if the test goes on to show that only later items arrive, or that none does."""
    later = [listener, *flow.after(listener)]
    actions = [action for statement in later for action in effects.actions_in(statement)]
    claims = [claim for action in actions for claim in effects.claims_of(action)]
    expected = [
        side for claim in claims if claim.relation is not Relation.NOT_IN for side in claim.sides
    ]
    expected += [check.site for check in checks_among(later) if check.style is Style.STREAM]
    if any(side.contains(item) for side in expected for item in arguments(call)[:1]):
        return False
    emits_again = any(Site.of(statement).contains(call.at(call.node.func)) for statement in later)
    expects_nothing = bool(claims) and all(claim.says_nothing_is_there for claim in claims)
    return emits_again or expects_nothing or expects_an_error(listener)
