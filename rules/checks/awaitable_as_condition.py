from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Kind,
    Relation,
    Site,
    awaitables,
    binders_of,
    called_name,
    callee_of,
    checks_in,
    claims_among,
    claims_in,
    edits,
    flow,
    is_instance,
    is_observable,
    is_test,
    last_name,
    rule,
    screens,
    set_up_of,
    stream_check,
    value_of,
    vocabulary,
    wait_helper_at,
)

from ._condition_screens import COMPARISONS, CONDITIONS, FLAGS, PREDICATES
from ._fixes import add_await, add_call, is_safe_to_await
from ._predicates import coroutines_in_predicate

_LIBRARIES = ("asyncio.", "threading.", "concurrent.", "anyio.", "trio.", "queue.")


@rule(
    "RL103",
    "error",
    on=(cst.Assert, cst.If, cst.While, cst.IfExp, cst.Expr, cst.Call),
    screen=CONDITIONS | COMPARISONS | screens.WAIT_HELPERS | screens.STREAM_CHECKS,
    yields_to=("RL108",),
)
def awaitable_as_condition(site: Site[Any]) -> Iterator[Fault]:
    """Checks for an object that is always true, used as a condition.

    The rule reports a coroutine, an async property, an observable, an event and an uncalled
    `is_set` or `done`. It also reports a coroutine that is compared in place of its result, in an
    assertion or in the predicate of `until` or `match`. What an `AsyncMock` returns is an
    `AsyncMock` again, so its methods give coroutines too.

    ## Why is this bad?
    Such an object is true whatever answer it stands for, so the condition checks nothing.

    ## Example
    ```python
    async def test_alarm_is_raised():
        raised = asyncio.Event()
        assert raised.is_set
    ```

    ## Use instead
    ```python
    async def test_alarm_is_raised():
        raised = asyncio.Event()
        assert raised.is_set()
    ```

    ## What is not reported
    - A check on the object itself, such as `assert inspect.iscoroutine(step())`.
    - A value that may also be `None`, as in `if self.pending:`.
    - `assert not step()`, which fails and so cannot go unnoticed.
    - `until(lambda: shelf.is_stocked())`, because `until` awaits what its predicate returns.

    ## Fix safety
    The fix awaits a coroutine. It is safe in an assertion, if the function returns a value and
    awaiting it is safe by the terms of `unawaited-call`.

    Another fix calls an uncalled method. It is unsafe, because the condition may then be false.
    """
    match site.node:
        case cst.Call():
            for call in coroutines_in_predicate(site):
                advice = "await it in an `async def` predicate, or assert inside `eventually`"
                yield _not_the_result(call, advice)
        case cst.Expr(value):
            if last_name(value).startswith("assert"):
                for claim in claims_among([site.statement]):
                    yield from _check_claim(claim, is_asserted=True)
        case _:
            for claim in claims_in(site.at(site.node.test)):
                yield from _check_claim(claim, is_asserted=type(site.node) is cst.Assert)


def _check_claim(claim: Claim, is_asserted: bool) -> Iterator[Fault]:
    tests_truth = claim.relation is Relation.TRUE or (
        claim.relation is Relation.FALSE and not is_asserted
    )
    if tests_truth and claim.other:
        return  # `is True` fails, and so cannot go unnoticed.
    if tests_truth or claim.relation in (Relation.NOT_NONE, Relation.UNEQUAL):
        for operand in _operands(claim.subject):
            fault = _awaitable(operand, tests_truth, is_asserted)
            if fault := fault or (
                _other_true_object(operand, is_asserted) if tests_truth else None
            ):
                yield fault
    elif claim.other and is_asserted and claim.subject.scope.is_async:
        uses_an_operator = type(claim.subject.statement.node) is cst.Assert
        for side in claim.sides if uses_an_operator else [claim.subject]:
            if call := _compared_coroutine(side, claim.relation):
                fix = add_await(call, safe=call == side and _has_a_safe_result(call))
                yield _not_the_result(side, "await it")._replace(fix=fix)


def _not_the_result(coroutine: Site[Any], advice: str) -> Fault:
    message = f"`{coroutine.text}` is a coroutine, and not the result that it would give"
    return Fault(coroutine, message, advice)


def _operands(site: Site[Any]) -> list[Site[Any]]:
    """Return the names and calls whose truth decides a condition."""
    match site.node:
        case cst.BooleanOperation(left=left, right=right):
            return [*_operands(site.at(left)), *_operands(site.at(right))]
        case cst.Call(
            cst.Name("all" | "any"), [cst.Arg(cst.GeneratorExp(elt) | cst.ListComp(elt))]
        ):
            return _operands(site.at(elt))
    is_an_object = isinstance(site.node, cst.Name | cst.Attribute | cst.Call)
    return [site] if is_an_object and not value_of(site).optional else []


def _compared_coroutine(side: Site[Any], relation: Relation) -> Site[cst.Call] | None:
    """Return the call that made a compared coroutine, if there is no doubt about it."""
    value = value_of(side)
    rests_on_an_annotation = any(step.actual for step in value.trail())
    if value.kind is not Kind.COROUTINE or (
        rests_on_an_annotation and relation is not Relation.NOT_IN
    ):
        return None
    call = flow.source_of(side) if _is_never_awaited(side) else side
    found = awaitables.awaitable_at(call) if type(call.node) is cst.Call else None
    return call if found and found.is_certain else None


def _awaitable(subject: Site[Any], tests_truth: bool, is_asserted: bool) -> Fault | None:
    """Return the fault for a coroutine, a future or a pending wait."""
    is_a_coroutine, found = value_of(subject).kind is Kind.COROUTINE, None
    if type(subject.node) is cst.Call:
        if tests_truth and _is_a_pending_wait(subject):
            advice = "await the whole check, or call `.wait()` on it in a sync test"
            return Fault(subject, f"`{subject.text}` has not checked anything yet", advice)
        found = awaitables.awaitable_at(subject) if tests_truth or is_a_coroutine else None
    if not found and not (is_a_coroutine and _is_never_awaited(subject)):
        return None
    return Fault(
        subject,
        f"`{subject.text}` is an awaitable, which is always true",
        "await it",
        related={found.evidence: "awaited here"} if found and found.evidence else {},
        fix=add_await(subject, safe=is_asserted and bool(found) and _has_a_safe_result(subject)),
    )


def _other_true_object(subject: Site[Any], is_asserted: bool) -> Fault | None:
    """Return the fault for an uncalled method, an observable, a task or an event."""
    value, text, name = value_of(subject), subject.text, last_name(subject.node)
    if type(subject.node) is cst.Attribute and name in PREDICATES and _is_a_method(subject):
        return Fault(
            subject,
            f"`{text}` is a method, which is always true",
            f"call it: `{name}()`",
            fix=add_call(subject),
        )
    if not is_asserted:
        return None
    if type(subject.node) is cst.Call and is_observable(value):
        advice = "assert on what it emits, as in `await should(stream).be(True)`"
        return Fault(subject, f"`{text}` is an observable, which is always true", advice)
    is_a_task_or_event = value.name == "asyncio.Task" or is_instance(value, *FLAGS)
    if is_a_task_or_event and is_test(subject.scope) and _is_made_here(subject):
        advice = "await it" if value.kind is Kind.TASK else f"assert `{text}.is_set()`"
        return Fault(subject, f"`{text}` is always true, whatever has happened", advice)
    return None


def _has_a_safe_result(call: Site[cst.Call]) -> bool:
    """Return True if awaiting is safe, and gives the assertion something other than None."""
    function = callee_of(call).function
    if function:
        returns = (step for step in function.statements if step.keyword == "return")
        gives_a_value = any(step.node.value for step in returns)
    else:
        gives_a_value = vocabulary.QUESTION.start(name := last_name(call.node)) or name == "exists"
    return gives_a_value and is_safe_to_await(call)


def _is_a_pending_wait(call: Site[cst.Call]) -> bool:
    """Return True for one of reactlint's waits. A project's own `should()` may be sync."""
    names = (called_name(inner) for inner in call.find(cst.Call))
    return bool(wait_helper_at(call) or (stream_check(call) and f"{edits.TESTING}.should" in names))


def _is_never_awaited(subject: Site[Any]) -> bool:
    """Return True for an async property, or a variable whose coroutine only assertions use."""
    name = last_name(subject.node)
    if type(subject.node) is cst.Attribute:
        is_a_property = value_of(subject).step == name
        is_async = is_a_property and screens.is_an_async_name(name, subject.module)
        return is_async and not set_up_of(subject.scope).patches(name)
    source = flow.source_of(subject)
    if source == subject or type(source.node) is not cst.Call:
        return False
    uses = flow.uses_of(subject.path, subject.scope)
    is_only_asserted = all(checks_in(use.statement) and not use.is_awaited for use in uses)
    return is_only_asserted and awaitables.awaitable_at(source) is not None


def _is_made_here(variable: Site[Any]) -> bool:
    """Return True if a local variable has one definition, which also makes its value."""
    made, definitions = value_of(variable).site, binders_of(variable.scope, variable.path)
    return type(variable.node) is cst.Name and made is not None and definitions == [made.statement]


def _is_a_method(attribute: Site[Any]) -> bool:
    value = value_of(attribute)
    if value.kind is Kind.EXTERNAL:
        return value.name.startswith(_LIBRARIES)
    is_an_events = last_name(attribute.node) == "is_set" and value.origin in vocabulary.EVENT
    return value.kind is Kind.FUNCTION or is_an_events
