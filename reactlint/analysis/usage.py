"""What the other uses of a function say about a call whose result is not known."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.handlers import expected_errors
from reactlint.base.query import query
from reactlint.inference import Kind, callee_of, value_of
from reactlint.inference.functions import makes_a_future
from reactlint.inference.modules import conftests_of
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.site import Site, calls_in, receiver
from reactlint.syntax.tree import Module, Statement

_TAKE_AWAITABLES = frozenset(
    "create_task ensure_future gather run run_until_complete shield wait_for".split()
)
_AWAITING_WORDS = ("await", "yield", *_TAKE_AWAITABLES)
_MAX_USES = 24


class Uses(NamedTuple):
    awaited: list[Site[Any]]
    dropped: list[Site[Any]]
    used_as_is: list[Site[Any]]


def evidence_for(call: Site[cst.Call]) -> Site[Any] | None:
    """Another use that awaits the call, if the other uses do not speak against it."""
    is_dual = value_of(call).kind is Kind.DUAL
    if not (is_dual or may_be_awaited(call.module, last_name(call.node))):
        return None
    awaited, dropped, used_as_is = uses_like(call)
    if is_dual and not (awaited or used_as_is):
        awaited = _shows_async_mode(call)
    if len(used_as_is) * 2 >= len(awaited) or len(dropped) > 2 * len(awaited) + 1:
        return None
    # Whatever it is, a variable may be there to keep it alive.
    if call.stored_as or last_name(call.node) == "pipe" or _is_buffered(call):
        return None
    function = callee_of(call).scope
    if function and function.is_function and makes_a_future(function):
        return None
    if any(it.defines for it in binders_of(call.scope, dotted(call.node.func))):
        return None  # Another function of this name says nothing of this one.
    # A sync function may check its arguments at once, unless its like raises only when awaited.
    expected = expected_errors(call.statement)
    may_raise_at_once = expected and (
        function or not expected.isdisjoint(("TypeError", "ValueError"))
    )
    alike = (
        it for it in awaited if not may_raise_at_once or expected_errors(it.statement) == expected
    )
    return next(alike, None)


@query()
def may_be_awaited(module: Module, name: str) -> bool:
    """Whether the name stands beside an awaiting word, here or in a `conftest.py` above."""
    homes = (home for home in (module, *conftests_of(module)) if name in home.words)
    return any(_may_await(line, name) for home in homes for line in home.scope.mentioning(name))


def _may_await(line: Statement, name: str) -> bool:
    before = line.code.rpartition(f"{name}(")[0]
    return any(word in before for word in _AWAITING_WORDS)


def uses_like(call: Site[cst.Call]) -> Uses:
    """How the same method, on a receiver of the same origin, is used here and in `conftest.py`."""
    name, origin = last_name(call.node), callee_of(call).origin
    homes = [it for it in (call.module, *conftests_of(call.module)) if origin and name in it.words]
    total = Uses([], [], [])
    for awaiting in (True, False):
        for home in homes:
            for sites, more in zip(
                total, _tally(home, name, awaiting).get(origin, ()), strict=False
            ):
                sites += more
    return total


@query(on_cycle={})
def _tally(module: Module, name: str, awaiting: bool) -> dict[str, Uses]:
    """By origin. Those that may await are sampled apart, so that no others crowd them out."""
    by_origin: dict[str, Uses] = {}
    lines = [
        it
        for it in module.scope.mentioning(name)
        if f"{name}(" in it.code and _may_await(it, name) == awaiting
    ]
    for line in lines[:: 1 + len(lines) // _MAX_USES]:
        for call in (it for it in calls_in(line) if last_name(it.node) == name):
            uses = by_origin.setdefault(callee_of(call).origin, Uses([], [], []))
            taker = call.passed_to
            if call.is_awaited or (taker and last_name(taker.node) in _TAKE_AWAITABLES):
                uses.awaited.append(call)
            elif call.is_dropped:
                uses.dropped.append(call)
            elif line.scope.is_async and _is_used_as_is(call):
                uses.used_as_is.append(call)
    return by_origin


def _is_used_as_is(call: Site[cst.Call]) -> bool:
    parent = call.parent
    if parent and isinstance(parent.node, cst.Assign | cst.AnnAssign):
        return flow.dropped_call(call.statement) is None
    return parent is not None and isinstance(parent.node, cst.Attribute | cst.Comparison)


def _shows_async_mode(call: Site[cst.Call]) -> list[Site[Any]]:
    """Where the same function awaits another dual-mode method of the same object."""
    owner = receiver(call)
    for use in flow.uses_of(dotted(owner.node), call.scope) if owner and dotted(owner.node) else ():
        other = use.method_call
        if other and other.is_awaited and value_of(other).kind is Kind.DUAL:
            return [other]
    return []


def _is_buffered(call: Site[cst.Call]) -> bool:
    """Commands that are queued on a pipeline and sent by a later `execute()`."""
    target, name = receiver(call), last_name(call.node)
    if target is None or name == "execute":
        return False
    if any(value.step == "pipeline" for value in callee_of(call).trail()):
        return name not in ("watch", "unwatch", "reset", "discard", "aclose")
    lines = (*flow.before(call.statement), *flow.after(call.statement))
    nearby = (it for line in lines if line.mentions(target.variables) for it in calls_in(line))
    return any(
        last_name(it.node) in ("multi", "execute") and all(arg.keyword for arg in it.node.args)
        for it in nearby
    )
