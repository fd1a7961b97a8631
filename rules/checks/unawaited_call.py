from collections.abc import Iterator
from types import CoroutineType
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Site,
    awaitable_at,
    callee_of,
    flow,
    last_name,
    rule,
    value_of,
)

from ._fixes import add_await, move_await
from ._on_purpose import is_dropped_on_purpose
from ._screens import AWAITED_MEMBERS, DROPPED_CALLS, DROPPED_LISTS, UNPACKED_CALLS

# Libraries wrap a coroutine so that `async with` takes it too.
_OWN_MEMBERS = frozenset([*dir(CoroutineType), "__aenter__"])


@rule(
    "RL102",
    "error",
    on=(cst.Expr, cst.Assign, cst.AnnAssign, cst.Await),
    screen=DROPPED_CALLS | DROPPED_LISTS | UNPACKED_CALLS | AWAITED_MEMBERS,
    yields_to=("RL101", "RL108"),
)
def unawaited_call(site: Site[Any]) -> Iterator[Fault]:
    """A dropped awaitable.

    A coroutine that is not awaited never starts, and Python only warns. A dropped future from
    `gather` or `run_in_executor` does not even warn. This also covers an awaitable that is stored
    and never used, a coroutine that is unpacked or left in a dropped list, an object that wraps a
    coroutine or an unsent query, and `await f().x`, which awaits `x` and not `f()`.

    Where a call's result is unknown, it counts as awaitable in async code if a like call is awaited
    in the file or its `conftest.py`: the same method on a receiver of the same origin, in the same
    branch, with arguments of the same sort and the same errors expected. So does a method that a
    `__getattr__` makes up, beside another that is awaited. And where the product handed out the
    receiver, it counts if every method of that name that the test's imports reach is async.

    ## Flagged
    ```python
    async def test_queue_holds_the_item():
        queue = asyncio.Queue()
        queue.put("item")
    ```

    ## Instead
    ```python
    async def test_queue_holds_the_item():
        queue = asyncio.Queue()
        await queue.put("item")
    ```

    ## Left alone
    Started tasks, objects whose await is optional, a future that the test goes on to release or
    whose effect it waits for next, commands buffered on a pipeline, a function that the test has
    replaced with a sync stand-in, calls made to provoke the "never awaited" warning, and in sync
    code a plain function that only passes an awaitable on.

    ## Fix
    Adds the `await` in an async function. That is safe where the callee is an `async def` or a
    library's coroutine function and nothing may have replaced it; otherwise it is unsafe.
    """
    if type(site.node) is cst.Await:
        yield from _awaits_a_member(site)
        return
    unpacked = _unpacked_call(site)
    call = unpacked or flow.dropped_call(site.statement) or _dropped_item(site)
    found = awaitable_at(call) if call else None
    if call is None or found is None or is_dropped_on_purpose(call):
        return
    if unpacked and not found.is_certain:
        return  # That would fail loudly, so a doubtful reading is likely the wrong one.
    related: dict[Any, str] = {}
    definition = callee_of(call).scope
    # A stub's `async def` may stand for a method that starts its work at once.
    is_lazy = found.value.kind is not Kind.FUTURE and not (
        definition and definition.module.is_a_stub
    )
    effect = "so it never runs" if is_lazy else "so nothing waits for it or sees it fail"
    if isinstance(found.evidence, Site):
        related[found.evidence], effect = "awaited here", "but it is elsewhere"
    elif found.evidence:
        related[found.evidence], effect = "defined here", "but every method of that name is async"
    elif definition:
        related[definition] = "defined here"
    yield Fault(
        call,
        f"`{call.at(call.node.func).text}` is not awaited here, {effect}",
        "await it" if site.scope.is_async else "make the function async, and await it",
        related=related,
        fix=add_await(call, safe=found.is_certain),
    )


def _dropped_item(site: Site[Any]) -> Site[cst.Call] | None:
    """Of a list comprehension that serves as a loop."""
    match site.node:
        case cst.Expr(cst.ListComp(cst.Call() as call)):
            return site.at(call)
    return None


def _unpacked_call(site: Site[Any]) -> Site[cst.Call] | None:
    match site.node:
        case cst.Assign([cst.AssignTarget(cst.Tuple() | cst.List())], cst.Call() as call):
            return site.at(call) if site.scope.is_async else None
    return None


def _awaits_a_member(site: Site[cst.Await]) -> Iterator[Fault]:
    node: cst.BaseExpression = site.node.expression
    while isinstance(node, cst.Attribute | cst.Subscript | cst.Call):
        inner = node.func if isinstance(node, cst.Call) else node.value
        is_call = type(inner) is cst.Call and type(node) is not cst.Call
        if is_call and last_name(node) not in _OWN_MEMBERS:
            call: Site[Any] = site.at(inner)
            if _gives_a_bare_coroutine(call):
                yield Fault(
                    call,
                    f"`await` applies to the whole expression, not to `{last_name(inner)}(...)`",
                    "write `(await f()).x`",
                    fix=move_await(site, call),
                )
                return
        node = inner


def _gives_a_bare_coroutine(call: Site[cst.Call]) -> bool:
    """As `async def` makes it, with no attributes of use."""
    value, function = value_of(call), callee_of(call).scope
    return value.kind is Kind.COROUTINE and (function.is_async if function else bool(value.name))
