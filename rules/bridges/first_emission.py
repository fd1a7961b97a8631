from collections.abc import Iterator
from itertools import chain
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Module,
    Site,
    Statement,
    Style,
    Value,
    argument,
    arguments,
    binders_of,
    calls_in,
    checks_in,
    effects,
    flow,
    in_poll,
    in_test_flow,
    is_asserted_later,
    is_instance,
    is_named,
    last_name,
    rule,
    screens,
    stream_check,
    stream_of,
    value_of,
    words,
)

_REPLAYING = ("reactivex.BehaviorSubject", "reactivex.ReplaySubject")


def _may_have_streams(module: Module) -> bool:
    return bool(module.project.settings.live_streams) or screens.reaches_rx(module)


@rule(
    "RL305",
    "warning",
    on=cst.Call,
    screen=words("pipe", "first", "first_or_default", "take", "emit").only_if(_may_have_streams),
)
def first_emission(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for an assertion on a replaying stream's first item, which a step should change.

    ## Why is this bad?
    A `BehaviorSubject`, a `ReplaySubject` or a stream listed in `live-streams` first emits the
    value that it already holds. If the update has not arrived yet, the test sees the old value and
    fails.

    ## Example
    ```python
    async def test_box_warms(heater):
        celsius = BehaviorSubject(18)
        heater.warm(celsius, target=35)
        assert await should(celsius).emit() == 35
    ```

    ## Use instead
    ```python
    async def test_box_warms(heater):
        celsius = BehaviorSubject(18)
        heater.warm(celsius, target=35)
        await should(celsius).be(35)
    ```

    ## What is not reported
    - An item that is chosen by a predicate, as with `ops.first(is_warm)` or `ops.filter(is_warm)`.
    - A check of the initial value, such as `== 18` for `BehaviorSubject(18)`.
    - A value that the test has just put there with `celsius.on_next(35)`.
    - A stream that the test has already waited for, as with `await should(celsius).be(35)`.
    """
    subject = _stream_whose_first_item_is_taken(call)
    if subject is None:
        return
    stream, module = stream_of(subject), call.module
    source = stream.source if stream else value_of(subject)
    is_listed = is_named(source, module.project.settings.live_streams, module)
    if not (is_listed or is_instance(source, *_REPLAYING)) or (stream and stream.selects_items):
        return
    change = _pending_change(call.statement, _variables_behind(subject, source))
    if change is None or not in_test_flow(call.statement):
        return
    if _is_asserted(call.statement) and not _expects_initial_value(call.statement, source):
        yield Fault(
            call,
            "the first item of a replaying stream may be the value from before the change",
            "wait for the value that you expect: `should(stream).be(...)` or `.match(...)`",
            related={change: "the effect of this step may not have arrived yet"},
        )


def _stream_whose_first_item_is_taken(call: Site[cst.Call]) -> Site[Any] | None:
    """Return the stream whose first item a call takes, by `emit()` or by an operator."""
    if last_name(call.node) == "emit" and (check := stream_check(call)):
        return check.stream
    stream = stream_of(call)
    cut = stream.first_item_operator if stream else None
    return call if cut and call in (cut.call, cut.call.passed_to) else None


def _variables_behind(subject: Site[Any], source: Value) -> frozenset[str]:
    """Return the variables that hold a stream or its owner, without imported names."""
    origin, names = source.site, subject.variables
    if origin and origin.scope is subject.scope:
        names |= origin.statement.reads | origin.statement.binds
    top = subject.module.scope
    return frozenset(
        name for name in names if all(binder.defines for binder in binders_of(top, name))
    )


def _pending_change(statement: Statement, variables: frozenset[str]) -> Statement | None:
    """Return the last step that acts on the variables, unless its effect has arrived."""
    history = list(flow.before(statement))
    for earlier in reversed(history):
        parts = earlier.defines.statements if earlier.defines else [earlier]
        if any(part.mentions(variables) for part in parts):
            variables |= earlier.binds
    for earlier in (step for step in history if step.mentions(variables)):
        step = flow.step_of(earlier)
        name = last_name(step.node) if step else ""
        # `should(command).emit()` waits for the command, and not for the stream.
        has_waited = name != "emit" and (effects.waits(earlier) or checks_in(earlier))
        if has_waited or name == "on_next" or in_poll(earlier):
            return None
        if step and name != "subscribe" and effects.acts(earlier):
            return earlier
    return None


def _is_asserted(statement: Statement) -> bool:
    """Return True if the item is asserted here, or later through a variable or a subscriber."""
    subscriptions = (call for call in calls_in(statement) if last_name(call.node) == "subscribe")
    subscribers = (given.variables for call in subscriptions for given in arguments(call))
    is_asserted_here = any(check.style is Style.ASSERT for check in checks_in(statement))
    return is_asserted_here or is_asserted_later(statement.binds.union(*subscribers), statement)


def _expects_initial_value(statement: Statement, source: Value) -> bool:
    """Return True if the next comparison is with the value that the subject was made with."""
    origin = source.site if is_instance(source, "reactivex.BehaviorSubject") else None
    initial = argument(origin, 0, "value") if origin and type(origin.node) is cst.Call else None
    actions = chain(effects.actions_in(statement), effects.actions_after(statement))
    claims = (claim for action in actions for claim in effects.claims_of(action))
    expected = next((claim.other for claim in claims if claim.other), None)
    if expected and type(expected.node) is cst.List and len(expected.node.elements) == 1:
        expected = expected.at(expected.node.elements[0].value)
    return initial is not None and expected is not None and expected.shape == initial.shape
