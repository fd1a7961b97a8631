from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Kind,
    Relation,
    Site,
    Value,
    awaitable_at,
    binders_of,
    called_name,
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
from ._fixes import add_await


@rule(
    "RL103",
    "error",
    on=(cst.Assert, cst.If, cst.While, cst.IfExp, cst.Expr),
    screen=CONDITIONS | COMPARISONS | screens.WAIT_HELPERS,
    yields_to=("RL108",),
)
def awaitable_as_condition(site: Site[Any]) -> Iterator[Fault]:
    """An object that is always true, used as a condition.

    A coroutine, an async property, an observable, an event and an uncalled `is_set` or `done` are
    all true, whatever the answer that they stand for. This also covers a coroutine that an async
    test compares, or looks for in a collection, in place of its result.

    ## Flagged
    ```python
    async def test_alarm_is_raised():
        raised = asyncio.Event()
        assert raised.is_set
    ```

    ## Instead
    ```python
    async def test_alarm_is_raised():
        raised = asyncio.Event()
        assert raised.is_set()
    ```

    ## Left alone
    `inspect.iscoroutine(...)`, a None check on an optional value, and `assert not coroutine()`,
    which fails loudly.

    ## Fix
    Awaits a coroutine in an async function. That is safe where an assertion itself calls an
    `async def` or a library's coroutine function.
    """
    is_branch = not isinstance(site.node, cst.Assert | cst.Expr)
    if type(site.node) is cst.Expr and not last_name(site.node.value).startswith("assert"):
        return
    claims = (
        claims_among([site.statement])
        if type(site.node) is cst.Expr
        else claims_in(site.at(site.node.test))
    )
    for claim in claims:
        is_truth = claim.relation is Relation.TRUE or (
            is_branch and claim.relation is Relation.FALSE
        )
        if is_truth and claim.other:
            continue  # `is True` fails loudly.
        if is_truth or claim.relation in (Relation.SOME, Relation.UNEQUAL):
            for subject in _operands(claim.subject):
                yield from _judge(subject, is_truth, is_branch)
        elif claim.other and not is_branch and site.scope.is_async:
            yield from _compared(claim)


def _compared(claim: Claim) -> Iterator[Fault]:
    """Most such claims fail loudly, so a doubtful reading is likely the wrong one."""
    is_an_operator = type(claim.subject.statement.node) is cst.Assert
    for side in claim.sides[: 1 + is_an_operator]:
        value = value_of(side)
        is_by_annotation = any(step.actual for step in value.trail())
        if value.kind is not Kind.COROUTINE or (
            is_by_annotation and claim.relation is not Relation.NOT_IN
        ):
            continue
        made = value.site if type(side.node) is cst.Name and _is_forgotten(side, value) else side
        found = (
            awaitable_at(made)
            if made and type(made.node) is cst.Call and made.scope is side.scope
            else None
        )
        if found and found.is_certain and made and (made == side or made.stored_as == side.path):
            message = f"`{side.text}` is a coroutine, and not the result that it would give"
            yield Fault(side, message, "await it", fix=add_await(made, safe=made == side))


def _operands(site: Site[Any]) -> list[Site[Any]]:
    match site.node:
        case cst.BooleanOperation(left=left, right=right):
            return [*_operands(site.at(left)), *_operands(site.at(right))]
        case cst.Call(
            cst.Name("all" | "any"), [cst.Arg(cst.GeneratorExp(elt) | cst.ListComp(elt))]
        ):
            return _operands(site.at(elt))
    return [site] if isinstance(site.node, cst.Name | cst.Attribute | cst.Call) else []


def _judge(subject: Site[Any], is_truth: bool, is_branch: bool) -> Iterator[Fault]:
    value, text = value_of(subject), subject.text
    if value.optional:
        return
    is_call, name = type(subject.node) is cst.Call, last_name(subject.node)
    if is_call and is_truth and _is_a_pending_wait(subject):
        advice = "await the whole check, or call `.wait()` on it in a sync test"
        yield Fault(subject, f"`{text}` has not checked anything yet", advice)
        return
    found = (
        awaitable_at(subject) if is_call and (is_truth or value.kind is Kind.COROUTINE) else None
    )
    if found or (value.kind is Kind.COROUTINE and not is_call and _is_forgotten(subject, value)):
        evidence = {found.evidence: "awaited here"} if found and found.evidence else {}
        fix = add_await(subject, safe=bool(found and found.is_certain) and not is_branch)
        yield Fault(
            subject,
            f"`{text}` is an awaitable, which is always true",
            "await it",
            related=evidence,
            fix=fix,
        )
    elif not is_truth:
        return
    elif is_call and is_observable(value) and not is_branch:
        advice = "assert on what it emits, as in `await should(stream).be(True)`"
        yield Fault(subject, f"`{text}` is an observable, which is always true", advice)
    elif type(subject.node) is cst.Attribute and name in PREDICATES and _is_method(value, name):
        yield Fault(subject, f"`{text}` is a method, which is always true", f"call it: `{name}()`")
    elif _is_made_here(subject, value) and not is_branch:
        advice = "await it" if value.kind is Kind.TASK else f"assert `{text}.is_set()`"
        yield Fault(subject, f"`{text}` is always true, whatever has happened", advice)


def _is_a_pending_wait(call: Site[cst.Call]) -> bool:
    """Not a project's own `should()`, which may be sync."""
    names = (called_name(it) for it in call.find(cst.Call))
    return bool(wait_helper_at(call) or (stream_check(call) and f"{edits.TESTING}.should" in names))


def _is_forgotten(subject: Site[Any], value: Value) -> bool:
    """A stored coroutine that is awaited later is only being checked for existence."""
    name = last_name(subject.node)
    if type(subject.node) is not cst.Name:
        is_a_property = value.step == name and screens.is_an_async_name(name, subject.module)
        return is_a_property and not set_up_of(subject.scope).patches(name)
    uses = flow.uses_of(subject.path, subject.scope)
    return _is_a_stored_call(subject) and all(
        checks_in(use.statement) and not use.is_awaited for use in uses
    )


def _is_a_stored_call(name: Site[Any]) -> bool:
    given = (getattr(it.node, "value", None) for it in binders_of(name.scope, name.path))
    return any(isinstance(it, cst.Call | cst.Tuple) for it in given)


def _is_method(value: Value, name: str) -> bool:
    if value.kind is Kind.EXTERNAL:
        return value.name.startswith(
            ("asyncio.", "threading.", "concurrent.", "anyio.", "trio.", "queue.")
        )
    return value.kind is Kind.FUNCTION or (name == "is_set" and value.origin in vocabulary.EVENT)


def _is_made_here(subject: Site[Any], value: Value) -> bool:
    is_local = (
        type(subject.node) is cst.Name
        and _is_a_stored_call(subject)
        and value.site is not None
        and value.site.scope is subject.scope
    )
    is_local = (
        is_local and is_test(subject.scope) and len(binders_of(subject.scope, subject.path)) == 1
    )
    return is_local and (value.name == "asyncio.Task" or is_instance(value, *FLAGS))
