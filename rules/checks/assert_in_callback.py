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


@rule(
    "RL105",
    "error",
    on=cst.Call,
    screen=words("subscribe", "subscribe_", "subscribe_async") | screens.SPAWNS.holding("call"),
)
def assert_in_callback(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for an assertion inside a callback, from which a failure cannot reach the test.

    The rule covers Rx subscribers, observers and operators, event loop callbacks, and the
    done-callbacks of futures.

    ## Why is this bad?
    If the callback is never called, nothing is checked. If it is called, the failure goes to
    `on_error`, to another thread or to the event loop's log, and the test still passes.

    ## Example
    ```python
    def test_humidity_stays_low(sensor):
        def inspect(percent):
            assert percent < 70

        sensor.readings.pipe(ops.take(3)).subscribe(inspect)
    ```

    ## Use instead
    ```python
    def test_humidity_stays_low(sensor):
        readings = should(sensor.readings.pipe(ops.take(3), ops.to_list())).emit().wait()
        assert max(readings) < 70
    ```

    ## What is not reported
    - A pipeline that the test awaits or ends with `.run()`, which raises the failure.
    - A callback that leaves a record which the test checks, such as `seen.append(item)` after the
      assertion.
    - An assertion that only narrows a type, such as `assert item is not None`.
    """
    if (spawn := spawn_at(call)) and spawn.runner is Runner.CALLBACK:
        yield from _unconfirmed_checks(spawn.work, call)
    subscription = subscription_at(call)
    if subscription is None:
        return
    stream, on_next, on_error, on_completed = subscription
    is_inline = stream is None or (
        stream.is_rxpy and not stream.feeding_thread and not stream.uses_timers
    )
    is_error_checked = on_error is not None and _is_checked_later(on_error, call)
    is_fed_directly = stream is not None and stream.is_from_a_subject and not stream.operators
    propagates = is_inline and (on_error is None or is_error_checked or is_fed_directly)
    faults: list[Fault] = []
    for callback in filter(None, (on_next, on_completed)):
        faults += _unconfirmed_checks(callback, call, propagates)
    # Following the advice for the other callbacks replaces `on_error` too.
    if on_error and not faults:
        faults += _unconfirmed_checks(on_error, call)
    for operator in stream.operators if stream and not is_error_checked else ():
        for callback in arguments(operator.call) if operator.name else ():
            faults += _unconfirmed_checks(callback, call)
    yield from faults


def _unconfirmed_checks(
    callback: Site[Any], registration: Site[cst.Call], propagates: bool = False
) -> Iterator[Fault]:
    """Yield a fault for each check in the callback that the test does not confirm has passed.

    `propagates` is True if a failure in the callback would reach the test.
    """
    function = value_of(callback).function
    consequence = "may never run" + ("" if propagates else ", and its failure is lost if it does")
    for check in callbacks.escaping_checks(function, callback):
        if check.style is Style.FAIL and propagates:
            continue  # This check is meant never to run.
        # Where a failure is lost, only a record that is made after the check shows that it passed.
        steps = function.statements if function else []
        records = [step for step in steps if propagates or step.index > check.statement.index]
        if not callbacks.is_confirmed(records, registration.statement):
            is_elsewhere = callback.statement is not check.statement
            yield Fault(
                check.site,
                f"this assertion is in a callback, so it {consequence}",
                "collect the callback's arguments, wait for them, and assert in the test's body",
                related={callback: "the callback is passed here"} if is_elsewhere else {},
            )


def _is_checked_later(on_error: Site[Any], registration: Site[cst.Call]) -> bool:
    """Return True if the test goes on to use what `on_error` records."""
    if function := value_of(on_error).function:
        return callbacks.is_confirmed(function.statements, registration.statement)
    return any(flow.leads_to(registration.statement, on_error.variables))
