from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Site,
    Stream,
    callee_of,
    calls_in,
    expects_an_error,
    flow,
    is_observable,
    last_name,
    rule,
    screens,
    stream_of,
    value_of,
    vocabulary,
)

from ._screens import DROPPED_CALLS

_STARTS_AT_ONCE = frozenset(["start", "start_async", "hot", "from_future", "to_async"])


@rule(
    "RL104",
    "error",
    on=(cst.Expr, cst.Assign, cst.AnnAssign),
    screen=DROPPED_CALLS.only_if(screens.reaches_rx),
)
def unsubscribed_observable(site: Site[Any]) -> Iterator[Fault]:
    """Checks for a cold observable that is built but never subscribed to.

    ## Why is this bad?
    A cold observable does its work only when something subscribes, and `pipe` leaves its source
    unchanged. So the write or the side effect never happens.

    ## Example
    ```python
    def test_sealing_raises_no_alarm(vault):
        reactivex.from_callable(vault.seal)
        assert not vault.alarm
    ```

    ## Use instead
    ```python
    def test_sealing_raises_no_alarm(vault):
        should(reactivex.from_callable(vault.seal)).complete().wait()
        assert not vault.alarm
    ```

    ## What is not reported
    - An observable that is already running, such as a subject or `reactivex.start(job)`.
    - A pipeline that ends in one of the project's own operators, which may subscribe.
    - An observable that is built under `pytest.raises`.
    """
    call = flow.dropped_call(site.statement)
    stream = stream_of(call) if call else None
    if call is None or stream is None or not is_observable(value_of(call)):
        return
    if _is_cold(stream, call) and not expects_an_error(site.statement):
        yield Fault(
            call,
            "nothing subscribes to this observable, so its work never starts",
            "subscribe to it, or wait for it with `should(...)`",
        )


def _is_cold(stream: Stream, call: Site[cst.Call]) -> bool:
    """Return True if the call that gives a stream has started none of its work."""
    if stream.operators:
        return bool(stream.operators[-1].name)  # One of the project's own operators may subscribe.
    callee = callee_of(call)
    if stream.is_from_a_subject or callee.kind is Kind.CLASS or stream.creator in _STARTS_AT_ONCE:
        return False
    body = callee.function.statements if callee.function else ()
    called = {last_name(inner.node) for statement in body for inner in calls_in(statement)}
    is_started = not called.isdisjoint([*_STARTS_AT_ONCE, "connect", "on_next"])
    return callee.origin not in vocabulary.SCHEDULER and ("create" in called or not is_started)
