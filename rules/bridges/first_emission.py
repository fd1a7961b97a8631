from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    Statement,
    Style,
    Value,
    argument,
    bindings,
    checks_in,
    claims_among,
    flow,
    in_poll,
    in_test_flow,
    is_asserted_later,
    is_instance,
    is_listed,
    last_name,
    may_have_streams,
    name_parts,
    rule,
    stream_check,
    stream_of,
    value_of,
    words,
)

_REPLAYING = ("reactivex.BehaviorSubject", "reactivex.ReplaySubject")


@rule(
    "RL305",
    "warning",
    on=cst.Call,
    screen=words("pipe", "first", "first_or_default", "take", "emit").only_if(may_have_streams),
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
    is_live = is_instance(source, *_REPLAYING) or is_listed(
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


def _names_behind(subject: Site[Any], source: Value) -> set[str]:
    made = source.site
    names = flow.variables(subject.text)
    if made and made.scope is subject.scope:
        names |= flow.variables(made.statement.code)
    imports = bindings(subject.module.scope)
    return {it for it in names if all(line.defines for line in imports.get(it, ()))}


def _stimulus(statement: Statement, names: set[str]) -> Statement | None:
    """The last step that involves the stream or its owner, unless it took effect at once."""
    earlier = list(flow.before(statement))
    for line in reversed(earlier):
        code = line.module.code[slice(*line.defines.offsets)] if line.defines else line.code
        if not names.isdisjoint(flow.variables(code)):
            names = (
                names | flow.assigned_names(line) | ({line.defines.name} if line.defines else set())
            )
    for line in earlier:
        step = flow.step_of(line)
        if flow.shares_variable(line, names) and (in_poll(line) or (checks_in(line) and not step)):
            return None
        if step and flow.shares_variable(line, names):
            name = last_name(step.node)
            if name in ("on_next", "match", "be", "join") or not {
                "wait",
                "settle",
                "result",
            }.isdisjoint(name_parts(name)):
                return None
            if name not in ("subscribe", "print") and not name.startswith("assert"):
                return line
    return None


def _is_asserted(call: Site[cst.Call]) -> bool:
    statement = call.statement
    names = flow.assigned_names(statement)
    if ".subscribe(" in statement.code:
        names |= flow.variables(statement.code.rpartition(".subscribe(")[2])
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
    return bool(initial and claim and claim.other and claim.other.text.strip("[]") == initial.text)
