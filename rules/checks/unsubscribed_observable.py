from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Site,
    Stream,
    arguments,
    callee_of,
    calls_in,
    checks_among,
    checks_in,
    clocks,
    expects_an_error,
    flow,
    is_observable,
    last_name,
    receiver,
    rule,
    screens,
    stream_of,
    value_of,
    vocabulary,
)

from ._screens import DROPPED_CALLS

_STARTS_AT_ONCE = ("start", "start_async", "hot", "from_future", "to_async")
_WAS_CALLED = (
    "assert_any_call", "assert_called", "assert_called_once", "assert_called_once_with",
    "assert_called_with", "assert_has_calls",
)  # fmt: skip
_STARTS_WORK = (*_STARTS_AT_ONCE, "connect", "on_next")


@rule(
    "RL104",
    "error",
    on=(cst.Expr, cst.Assign, cst.AnnAssign),
    screen=DROPPED_CALLS.only_if(screens.reaches_rx),
)
def unsubscribed_observable(site: Site[Any]) -> Iterator[Fault]:
    """A cold observable that is built and dropped.

    A cold observable does its work only when something subscribes, and `pipe` leaves its source
    unchanged. The write or the side effect never happens.

    ## Flagged
    ```python
    def test_sealing_raises_no_alarm(vault):
        reactivex.from_callable(vault.seal)
        assert not vault.alarm
    ```

    ## Instead
    ```python
    def test_sealing_raises_no_alarm(vault):
        should(reactivex.from_callable(vault.seal)).complete().wait()
        assert not vault.alarm
    ```

    ## Left alone
    `reactivex.start` and its kin, subjects, construction under `pytest.raises`, and a pipeline
    whose next check is about what building it did.
    """
    call = flow.dropped_call(site.statement)
    stream = stream_of(call) if call else None
    if call is None or stream is None or not is_observable(value_of(call)):
        return
    is_hot = stream.is_from_a_subject or callee_of(call).origin in vocabulary.SCHEDULER
    if stream.operators:
        if not stream.operators[-1].name:
            return  # An operator of the project's own may subscribe.
    elif (
        is_hot
        or callee_of(call).kind is Kind.CLASS
        or stream.creator in _STARTS_AT_ONCE
        or _starts_its_own_work(call)
    ):
        return
    if not expects_an_error(site.statement) and not _is_about_building(call, stream):
        yield Fault(
            call,
            "nothing subscribes to this observable, so its work never starts",
            "subscribe to it, or wait for it with `should(...)`",
        )


def _starts_its_own_work(call: Site[cst.Call]) -> bool:
    function = callee_of(call).scope
    if function is None or not function.is_function:
        return False
    lines = (line for word in (*_STARTS_WORK, "create") for line in function.mentioning(word))
    called = {last_name(it.node) for line in lines for it in calls_in(line)}
    return not called.isdisjoint(_STARTS_WORK) and "create" not in called


def _is_about_building(call: Site[cst.Call], stream: Stream) -> bool:
    """The next check is on the calls that building made, its duration, or its being lazy."""
    later = flow.after(call.statement)
    ahead = list(takewhile(lambda line: checks_in(line) or not flow.step_of(line), later))
    check = next(checks_among(ahead), None)
    if check is None:
        return False
    is_timed = any(clocks.reads_the_clock(it) for line in ahead for it in calls_in(line))
    is_a_mocks = last_name(check.site.node) in _WAS_CALLED
    traces = _left_by_subscribing(call, stream) | _recorders_in(stream)
    return is_timed or is_a_mocks or check.statement.mentions(traces)


def _recorders_in(stream: Stream) -> frozenset[str]:
    """The mock that is its work, or a list to which its work only adds a note."""
    made = stream.source.site
    if made is None or type(made.node) is not cst.Call:
        return frozenset()
    mocks = (it for it in arguments(made) if value_of(it).kind is Kind.MOCK and "." not in it.path)
    lists = (receiver(it) for it in made.find(cst.Call) if last_name(it.node) == "append")
    return frozenset(it.path for it in (*mocks, *lists) if it)


def _left_by_subscribing(call: Site[cst.Call], stream: Stream) -> frozenset[str]:
    """The variables of a `create` or `defer` that the test has made earlier."""
    made = stream.source.site
    if (
        made is None
        or made.statement is call.statement
        or stream.creator not in ("create", "defer")
    ):
        return frozenset()
    functions = filter(None, (value_of(it).function for it in arguments(made)))
    lines = [made.statement, *(line for function in functions for line in function.statements)]
    return frozenset[str]().union(*(line.reads | line.binds for line in lines))
