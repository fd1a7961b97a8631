from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import Fault, Kind, Site, awaitables, callee_of, flow, last_name, rule, value_of

from ._dropped import is_dropped_on_purpose
from ._fixes import add_await, is_safe_to_await, move_await
from ._screens import AWAITED_MEMBERS, DROPPED_CALLS, DROPPED_LISTS, UNPACKED_CALLS


@rule(
    "RL102",
    "error",
    on=(cst.Expr, cst.Assign, cst.AnnAssign, cst.Await),
    screen=DROPPED_CALLS | DROPPED_LISTS | UNPACKED_CALLS | AWAITED_MEMBERS,
    yields_to=("RL101", "RL108"),
)
def unawaited_call(site: Site[Any]) -> Iterator[Fault]:
    """Checks for a coroutine or other awaitable that is never awaited.

    The rule also reports an awaitable that is stored and never used, a coroutine that is unpacked,
    and `await f().x`, which awaits `x` and not `f()`.

    If a call cannot be resolved, it still counts as awaitable in two cases: a similar call is
    awaited in the file or its `conftest.py`, or every method of that name in the project is async.

    ## Why is this bad?
    A coroutine that is not awaited never starts, and Python only warns. A dropped future from
    `gather` or `run_in_executor` does not even cause a warning.

    ## Example
    ```python
    async def test_queue_holds_the_item():
        queue = asyncio.Queue()
        queue.put("item")
    ```

    ## Use instead
    ```python
    async def test_queue_holds_the_item():
        queue = asyncio.Queue()
        await queue.put("item")
    ```

    ## What is not reported
    - Work that is already running or queued: `create_task(...)`, `pipeline.set(...)`, or a future
      whose effect the test waits for next.
    - A function that may be sync here. The test may have patched it, an unknown decorator or
      metaclass may have wrapped it, or `iscoroutinefunction` may have returned False for it.
    - A function that is awaited nowhere, and that three tests use as if it were sync.
    - A plain function under `pytest.raises`, which may raise before it returns its awaitable.
    - A call that is meant to cause the warning, as under `pytest.warns(RuntimeWarning)`.

    ## Fix safety
    The fix adds the `await`. It is safe for a plain `async def` that is sure to return, unless a
    later assertion may expect the call to have had no effect. It is unsafe for anything that loops
    or waits.
    """
    if type(site.node) is cst.Await:
        yield from _awaited_member(site)
        return
    call = _unused_call(site)
    found = awaitables.awaitable_at(call) if call else None
    if call is None or found is None or is_dropped_on_purpose(call):
        return
    if _is_unpacked(call) and not found.is_certain:
        return  # The test would crash, so this uncertain inference is probably wrong.
    consequence, related = _explain(call, found)
    yield Fault(
        call,
        f"`{call.at(call.node.func).text}` is not awaited here, {consequence}",
        "await it" if site.scope.is_async else "make the function async, and await it",
        related=related,
        fix=add_await(call, safe=is_safe_to_await(call)),
    )


def _unused_call(site: Site[Any]) -> Site[cst.Call] | None:
    """Return the call that a statement drops, unpacks, or repeats in a list that it drops."""
    match site.node:
        case cst.Expr(cst.ListComp(cst.Call() as call)):
            return site.at(call)
        case cst.Assign(value=cst.Call() as call) if _is_unpacked(site.at(call)):
            return site.at(call) if site.scope.is_async else None
    return flow.dropped_call(site.statement)


def _is_unpacked(call: Site[cst.Call]) -> bool:
    match call.statement.node:
        case cst.Assign([cst.AssignTarget(cst.Tuple() | cst.List())]):
            return True
    return False


def _explain(call: Site[cst.Call], found: awaitables.Awaitable) -> tuple[str, dict[Any, str]]:
    """Return the end of the message, and the related place that supports it."""
    if isinstance(found.evidence, Site):
        return "but a similar call is awaited elsewhere", {found.evidence: "awaited here"}
    if found.evidence:
        return "but every method of that name is async", {found.evidence: "defined here"}
    definition = callee_of(call).scope
    related = {definition: "defined here"} if definition else {}
    # A stub's `async def` may stand for a method that starts its work at once.
    if found.value.kind is Kind.FUTURE or (definition and definition.module.is_a_stub):
        return "so nothing waits for it or sees it fail", related
    return "so it never runs", related


def _awaited_member(site: Site[cst.Await]) -> Iterator[Fault]:
    """Yield a fault for `await f().x` or `await f()[0]`, where `f()` is a coroutine."""
    node: cst.BaseExpression = site.node.expression
    while isinstance(node, cst.Attribute | cst.Subscript | cst.Call):
        inner = node.func if isinstance(node, cst.Call) else node.value
        is_own_member = last_name(node) in awaitables.COROUTINE_MEMBERS
        is_a_member = type(node) is not cst.Call and not is_own_member
        if is_a_member and type(inner) is cst.Call and _is_bare_coroutine(site.at(inner)):
            yield Fault(
                site.at(inner),
                f"`await` applies to the whole expression, not to `{last_name(inner)}(...)`",
                "add parentheses, as in `(await f()).x`",
                fix=move_await(site, site.at(inner)),
            )
            return
        node = inner


def _is_bare_coroutine(call: Site[cst.Call]) -> bool:
    """Return True for a coroutine with no wrapper, which could have attributes of its own."""
    value, function = value_of(call), callee_of(call).scope
    is_unwrapped = function.is_async if function else bool(value.name)
    return value.kind is Kind.COROUTINE and is_unwrapped and bool(awaitables.awaitable_at(call))
