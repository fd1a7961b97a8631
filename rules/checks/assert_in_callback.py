from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Runner,
    Site,
    Style,
    arguments,
    callbacks,
    flow,
    rule,
    screens,
    spawn_at,
    subscription_at,
    value_of,
    words,
)

_ADVICE = "collect what the callback gets, wait for it, and assert in the test's body"


@rule(
    "RL105",
    "error",
    on=cst.Call,
    screen=words("subscribe", "subscribe_", "subscribe_async") | screens.SPAWNS.holding("call"),
)
def assert_in_callback(call: Site[cst.Call]) -> Iterator[Fault]:
    """An assertion in an Rx subscriber, observer or operator, a loop callback or a done-callback.

    If the callback is never called, nothing is checked. If it is, the failure goes to `on_error`,
    to another thread or to the loop's log, and the test stays green.

    ## Flagged
    ```python
    def test_humidity_stays_low(sensor):
        def inspect(percent):
            assert percent < 70

        sensor.readings.pipe(ops.take(3)).subscribe(inspect)
    ```

    ## Instead
    ```python
    def test_humidity_stays_low(sensor):
        readings = should(sensor.readings.pipe(ops.take(3), ops.to_list())).emit().wait()
        assert max(readings) < 70
    ```

    ## Left alone
    Pipelines that the test awaits or runs, a synchronous callback that the test proves was called,
    request handlers, and assertions that only narrow a type.
    """
    if (spawn := spawn_at(call)) and spawn.runner is Runner.CALLBACK:
        yield from _lost(spawn.work, call, is_loud=False)
        return
    subscription = subscription_at(call)
    if subscription is None:
        return
    stream, on_next, on_error, on_completed = subscription
    is_inline = stream is None or not (
        stream.feeding_thread or stream.uses_timers or not stream.is_rxpy
    )
    is_heard = on_error is not None and _is_checked_later(on_error, call)
    is_driven = stream is not None and stream.is_from_a_subject and not stream.operators
    is_loud = is_inline and (on_error is None or is_heard or is_driven)
    faults = [
        it for given in (on_next, on_completed) if given for it in _lost(given, call, is_loud)
    ]
    yield from faults
    if on_error and not faults:  # Following their advice replaces `on_error` too.
        yield from _lost(on_error, call, is_loud=False)
    for operator in stream.operators if stream and not is_heard else ():
        for callback in arguments(operator.call) if operator.name else ():
            yield from _lost(callback, call, is_loud=False)


def _lost(callback: Site[Any], user: Site[cst.Call], is_loud: bool) -> Iterator[Fault]:
    """`is_loud`: a failure would reach the test, if only the callback runs."""
    function = value_of(callback).function
    for check in callbacks.escaping_checks(function, callback):
        if check.style is Style.FAIL and is_loud:
            continue
        # A trace that is left after the assertion is missing when the assertion fails.
        traces = (
            [it for it in function.statements if is_loud or it.index > check.statement.index]
            if function
            else []
        )
        if not callbacks.is_confirmed(traces, user.statement):
            effect = (
                "may never run" if is_loud else "may never run, and its failure is lost if it does"
            )
            related = (
                {callback: "handed over here"} if callback.statement is not check.statement else {}
            )
            yield Fault(
                check.site,
                f"this assertion is in a callback, so it {effect}",
                _ADVICE,
                related=related,
            )


def _is_checked_later(on_error: Site[Any], user: Site[cst.Call]) -> bool:
    function = value_of(on_error).function
    if function:
        return callbacks.is_confirmed(function.statements, user.statement)
    return any(line.mentions(on_error.variables) for line in flow.after(user.statement))
