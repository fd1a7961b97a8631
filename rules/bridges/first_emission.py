from collections.abc import Iterator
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
    claims_among,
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
    vocabulary,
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
    """Asserting on the first item of a live, replaying stream after a stimulus.

    A `BehaviorSubject`, a `ReplaySubject` or one of `live-streams` starts with the value that it
    holds. If the update is still on its way, that is the old one.

    ## Flagged
    ```python
    async def test_box_warms(heater):
        celsius = BehaviorSubject(18)
        heater.warm(celsius, target=35)
        assert await should(celsius).emit() == 35
    ```

    ## Instead
    ```python
    async def test_box_warms(heater):
        celsius = BehaviorSubject(18)
        heater.warm(celsius, target=35)
        await should(celsius).be(35)
    ```

    ## Left alone
    A predicate or a filter, one-shot reads, a test of the initial value, and a value that the test
    has just put there with `on_next`.
    """
    chain = stream_check(call) if last_name(call.node) == "emit" else None
    subject = chain.stream if chain else call
    stream = stream_of(subject) if subject else None
    if subject is None or (
        not chain and not (stream and stream.cut and stream.cut.call.statement is call.statement)
    ):
        return
    if (
        not chain
        and stream
        and stream.cut
        and call not in (stream.cut.call, stream.cut.call.passed_to)
    ):
        return
    source = stream.source if stream else value_of(subject)
    is_live = is_instance(source, *_REPLAYING) or is_named(
        source, call.module.project.settings.live_streams, call.module
    )
    if not is_live or (stream and stream.selects_items) or not in_test_flow(call.statement):
        return
    stimulus = _stimulus(call.statement, _names_behind(subject, source))
    if stimulus and _is_asserted(call) and not _expects_initial_value(call, source):
        yield Fault(
            call,
            "the first item of a replaying stream may be the value from before the change",
            "wait for the value that you expect: `should(stream).be(...)` or `.match(...)`",
            related={stimulus: "its effect may not have arrived"},
        )


def _names_behind(subject: Site[Any], source: Value) -> frozenset[str]:
    made = source.site
    names = subject.variables
    if made and made.scope is subject.scope:
        names |= made.statement.reads | made.statement.binds
    top = subject.module.scope
    return frozenset(it for it in names if all(line.defines for line in binders_of(top, it)))


def _stimulus(statement: Statement, names: frozenset[str]) -> Statement | None:
    """The last step that involves the stream or its owner, unless it took effect at once."""
    earlier = list(flow.before(statement))
    for line in reversed(earlier):
        parts = line.defines.statements if line.defines else [line]
        if any(part.mentions(names) for part in parts):
            names |= line.binds
    for line in earlier:
        step = flow.step_of(line)
        if line.mentions(names) and (in_poll(line) or (checks_in(line) and not step)):
            return None
        if step and line.mentions(names):
            name = last_name(step.node)
            if name in ("on_next", "match", "be") or name in vocabulary.JOINING:
                return None
            if name not in ("subscribe", "print") and not name.startswith("assert"):
                return line
    return None


def _is_asserted(call: Site[cst.Call]) -> bool:
    statement = call.statement
    names = statement.binds
    subscriptions = (it for it in calls_in(statement) if last_name(it.node) == "subscribe")
    names = names.union(*(given.variables for it in subscriptions for given in arguments(it)))
    return any(check.style is Style.ASSERT for check in checks_in(statement)) or is_asserted_later(
        names, statement
    )


def _expects_initial_value(call: Site[cst.Call], source: Value) -> bool:
    made = source.site
    initial = (
        argument(made, 0, "value")
        if made and type(made.node) is cst.Call and is_instance(source, _REPLAYING[0])
        else None
    )
    claim = next(
        (it for it in claims_among([call.statement, *flow.after(call.statement)]) if it.other), None
    )
    return bool(
        initial and claim and claim.other and _sole_item(claim.other).shape == initial.shape
    )


def _sole_item(site: Site[Any]) -> Site[Any]:
    is_list_of_one = type(site.node) is cst.List and len(site.node.elements) == 1
    return site.at(site.node.elements[0].value) if is_list_of_one else site
