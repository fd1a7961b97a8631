"""Whether a call gives something that has to be awaited. This is the only answer to that."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow, usage
from reactlint.analysis.patches import patch_at
from reactlint.analysis.roles import Role, role_of
from reactlint.analysis.sleeps import sleeps_in
from reactlint.inference import Kind, Value, called_name, callee_of, is_instance, value_of
from reactlint.inference.calls import result_of_any_call
from reactlint.inference.pipelines import is_observable
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument

_MAY_BE_AWAITED = (Kind.COROUTINE, Kind.FUTURE, Kind.DUAL)


class Awaitable(NamedTuple):
    value: Value
    evidence: Site[Any] | None = None
    """Another use that awaits it, where its kind is not known for certain."""


def must_be_awaited(value: Value) -> bool:
    if value.kind is Kind.INSTANCE and value.scope:
        return is_instance(value, "typing.Coroutine")
    return value.kind in (Kind.COROUTINE, Kind.FUTURE) and not value.optional


def awaitable_at(call: Site[cst.Call]) -> Awaitable | None:
    """What a call gives, if it has to be awaited: for certain, or on the evidence of other uses."""
    value = value_of(call)
    if must_be_awaited(value):
        return None if _is_left_running(call, value) or _is_patched(call) else Awaitable(value)
    is_uncertain = call.scope.is_async and value.kind in (Kind.UNKNOWN, *_MAY_BE_AWAITED)
    evidence = usage.evidence_for(call) if is_uncertain else None
    return Awaitable(value, evidence) if evidence else None


def may_give_an_awaitable(callee: Site[Any]) -> bool:
    """For a screen: whether some arguments could make a call give an awaitable or an observable."""
    result = result_of_any_call(value_of(callee))
    if result is None:
        return True
    if not result.is_known:
        return callee.scope.is_async and usage.may_be_awaited(callee.module, last_name(callee.node))
    return result.kind in _MAY_BE_AWAITED or must_be_awaited(result) or is_observable(result)


def _is_left_running(call: Site[cst.Call], value: Value) -> bool:
    """A future is under way already, and many callers have no need to wait for it."""
    if value.kind is not Kind.FUTURE or called_name(call) in ("asyncio.gather", "asyncio.shield"):
        return False
    following = call.statement.next
    if following and (following.keyword == "while" or sleeps_in(following)):
        return True
    if callee_of(call).kind is Kind.EXTERNAL:
        return False
    if not call.scope.is_async or role_of(call.scope) is Role.BACKGROUND:
        return True
    uses = usage.uses_like(call)
    return len(uses.dropped) > max(1, len(uses.awaited))


def _is_patched(call: Site[cst.Call]) -> bool:
    """A sync mock stands in for the async function, or for the one that it forwards to."""
    function = callee_of(call).scope
    contexts = (it for it in flow.enclosing_contexts(call.statement) if type(it.node) is cst.Call)
    for patch in filter(None, map(patch_at, contexts)):
        maker = patch.replacement or argument(patch.call, None, "new_callable")
        forwards = function and not function.is_async and function.mentioning(patch.name)
        is_sync = maker and last_name(maker.node) in ("Mock", "MagicMock")
        if is_sync and (forwards or patch.name == last_name(call.node)):
            return True
    return False
