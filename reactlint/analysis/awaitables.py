"""Decides whether the result of a call has to be awaited."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import effects, flow, modes, usage
from reactlint.analysis.async_names import may_be_async
from reactlint.analysis.counter_evidence import (
    COROUTINE_MEMBERS,
    is_used_as_sync,
    seems_to_await_callbacks,
)
from reactlint.analysis.eager_errors import may_raise_expected_error
from reactlint.analysis.effects import Effect
from reactlint.analysis.handlers import expected_errors
from reactlint.analysis.lazy_objects import builds_a_query, holds_a_coroutine
from reactlint.analysis.methods_by_name import async_method_for, methods_named
from reactlint.analysis.roles import Role, role_of
from reactlint.analysis.set_up import set_up_of
from reactlint.analysis.stand_ins import (
    is_reassigned_in_reach,
    is_replaced,
    replaces_with_sync,
    stand_ins_for,
)
from reactlint.analysis.streams import reaches_rx
from reactlint.base.query import query
from reactlint.inference import (
    Kind,
    Value,
    called_name,
    callee_of,
    is_instance,
    libraries,
    lineage,
    value_of,
)
from reactlint.inference.calls import result_of_any_call, result_of_call
from reactlint.inference.decorators import is_transparent
from reactlint.inference.marks import decorator_names
from reactlint.inference.members import defines
from reactlint.inference.pipelines import is_observable
from reactlint.inference.results import returned
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, arguments, receiver
from reactlint.syntax.tree import Scope

__all__ = [
    "COROUTINE_MEMBERS", "Awaitable", "awaitable_at", "coroutine_function_behind",
    "is_plain_async_def", "may_give_an_awaitable", "must_be_awaited",
]  # fmt: skip

_MAY_BE_AWAITED = (Kind.UNKNOWN, Kind.COROUTINE, Kind.FUTURE, Kind.DUAL)
_PLAIN_DECORATORS = frozenset(["classmethod", "final", "override", "staticmethod"])


class Awaitable(NamedTuple):
    """The result of a call that has to be awaited."""

    value: Value
    evidence: Site[Any] | Scope | None = None
    """If the value is unknown, this is a similar awaited call or an async method of that name."""
    is_certain: bool = False
    """This is True for a coroutine from an `async def` or a library that is not patched."""


def must_be_awaited(value: Value) -> bool:
    """Return True for a coroutine, a future, or an object that wraps a coroutine."""
    if value.kind is Kind.INSTANCE and value.scope:
        return is_instance(value, "typing.Coroutine") or holds_a_coroutine(value)
    return value.kind in (Kind.COROUTINE, Kind.FUTURE) and not value.optional


def awaitable_at(call: Site[cst.Call]) -> Awaitable | None:
    """Return the result of a call if its type or its other uses show that it must be awaited."""
    if receiver(call) and not may_be_async(last_name(call.node), call.scope):
        return None
    if _is_sync_call_in_sync_code(callee_of(call).function, call.scope) or _gives_an_existing_value(
        call
    ):
        return None
    value, evidence = value_of(call), None
    if must_be_awaited(value) or builds_a_query(call):
        if _is_left_running(call, value) or _is_sent_by_batch(call, value):
            return None
    elif (evidence := _evidence_for(call)) is None:
        return None
    if _is_only_queued(call) or may_raise_expected_error(call) or _may_be_sync_here(call):
        return None
    is_certain = not evidence and _creates_a_coroutine(call) and not stand_ins_for(call)
    return Awaitable(value, evidence, is_certain)


def coroutine_function_behind(callback: Site[Any]) -> Scope | None:
    """Return the `async def` that a callback runs, directly or through a lambda."""
    callee = callback
    if type(callback.node) is cst.Lambda and type(callback.node.body) is cst.Call:
        callee = callback.at(callback.node.body.func)
    value, outer_call = value_of(callee), callback.passed_to
    function = value.function
    if function is None or not function.is_async or function.module.is_a_stub:
        return None
    if result_of_call(value, None).kind is not Kind.COROUTINE or modes.is_in_sync_branch(callback):
        return None
    patches = set_up_of(callback.scope).patches(last_name(callee.node))
    if patches or (
        outer_call and (is_replaced(outer_call) or seems_to_await_callbacks(outer_call))
    ):
        return None
    return function


def is_plain_async_def(callee: Value) -> bool:
    """Return True for an `async def` with no wrapper, in a class whose ancestors are all known."""
    if callee.kind is Kind.EXTERNAL:
        return libraries.is_coroutine_function(callee.name)
    function = callee.scope if callee.kind is Kind.FUNCTION else None
    if function is None or not function.is_async or function.module.is_a_stub:
        return False
    cls = callee.base.scope if callee.base and callee.base.scope else function.parent
    ancestors = lineage(cls) if cls and cls.is_class else []
    return decorator_names(function) <= _PLAIN_DECORATORS and all(map(_is_known_class, ancestors))


def _is_known_class(cls: Value) -> bool:
    package = cls.name.partition(".")[0]
    is_described = libraries.is_always_external(package) or libraries.is_described(package)
    return cls.scope is not None or is_described or is_transparent(cls)


def may_give_an_awaitable(callee: Site[Any]) -> bool:
    """Return True if some arguments could make a call give an awaitable or an observable.

    Screens ask this before the call is parsed.
    """
    called = value_of(callee)
    if _is_sync_call_in_sync_code(called.function, callee.scope) and not reaches_rx(callee.module):
        return False
    result = result_of_any_call(called)
    if result is None:
        return not (called.function and _returns_only_parameters(called.function))
    if not result.is_known:
        module, name = callee.module, last_name(callee.node)
        return callee.scope.is_async and (
            usage.may_be_awaited(module, name)
            or usage.is_made_at_run_time(called)
            or any(method.is_async for method in methods_named(module, name))
        )
    return (
        (callee.scope.is_async and result.kind in (*_MAY_BE_AWAITED, Kind.UNION))
        or defines(result, "__await__")
        or must_be_awaited(result)
        or is_observable(result)
    )


def _evidence_for(call: Site[cst.Call]) -> Site[Any] | Scope | None:
    """Return the evidence that a result is awaitable, for a call whose type does not show it."""
    if not call.scope.is_async or value_of(call).kind not in _MAY_BE_AWAITED:
        return None
    if awaited := usage.evidence_for(call):
        return awaited
    # An unknown receiver may be a sync proxy, which raises the expected error with no `await`.
    owner = receiver(call)
    is_in_doubt = expected_errors(call.statement) and not (owner and value_of(owner).scope)
    if not call.is_dropped or is_in_doubt or value_of(call).is_known:
        return None
    method = async_method_for(call)
    return method if method and not usage.speaks_against_awaiting(call) else None


def _may_be_sync_here(call: Site[cst.Call]) -> bool:
    """Return True if a check, a replacement or other tests suggest that the function is sync."""
    return (
        modes.is_in_sync_branch(call)
        or is_reassigned_in_reach(call)
        or any(replaces_with_sync(patch, call) for patch in stand_ins_for(call))
        or is_used_as_sync(call)
    )


def _creates_a_coroutine(call: Site[cst.Call]) -> bool:
    callee = callee_of(call)
    function = callee.scope if callee.kind is Kind.FUNCTION else None
    is_async_def = function is not None and function.is_async and not function.module.is_a_stub
    return value_of(call).kind is Kind.COROUTINE and (is_async_def or callee.kind is Kind.EXTERNAL)


def _is_sync_call_in_sync_code(function: Scope | None, caller: Scope) -> bool:
    """Return True if sync code calls a plain function, which may have a sync mode."""
    return function is not None and not (function.is_async or caller.is_async)


def _gives_an_existing_value(call: Site[cst.Call]) -> bool:
    """Return True if a call only returns an existing object, as `pending.pop(key)` does."""
    function = callee_of(call).function
    if function is None or function.is_async:
        return _takes_an_item(call)
    results = [flow.source_of(result) for result in returned(function, None)]
    return bool(results) and (
        _returns_only_parameters(function) or all(map(_takes_an_item, results))
    )


def _takes_an_item(expression: Site[Any]) -> bool:
    owner = receiver(expression) if type(expression.node) is cst.Call else None
    return owner is not None and value_of(owner).kind is Kind.COLLECTION


@query()
def _returns_only_parameters(function: Scope) -> bool:
    """Return True if a function only returns its own arguments, as a fluent method does."""
    if function.is_async or function.decorators or function.yields:
        return False
    names = [result.path for result in returned(function, None)]
    parameters = signature(function).parameters
    return bool(names) and all(
        name in parameters and not binders_of(function, name) for name in names
    )


def _is_left_running(call: Site[cst.Call], value: Value) -> bool:
    """Return True for a future that is already running, and that the test need not wait for."""
    if value.kind is not Kind.FUTURE:
        return False
    if _may_be_done_already(callee_of(call).function):
        return True
    if called_name(call) in ("asyncio.gather", "asyncio.shield"):
        return False
    if _is_followed_by_a_wait(call):
        return True
    if called_name(call).startswith("asyncio."):
        return False
    is_in_the_background = role_of(call.scope) is Role.BACKGROUND
    return not call.scope.is_async or is_in_the_background or usage.is_often_dropped(call)


def _is_followed_by_a_wait(call: Site[cst.Call]) -> bool:
    """Return True if the test next sleeps, or waits for a message, an event or a condition."""
    for action in effects.actions_after(call.statement):
        if action.effect in (Effect.WAIT, Effect.SLEEP):
            return True
        if action.site.is_awaited or action.effect is Effect.CHECK:
            return False
    return False


def _may_be_done_already(function: Scope | None) -> bool:
    """Return True if a function does its work at once and returns a finished future."""
    if function is None:
        return False
    results = map(flow.source_of, returned(function, None))
    helpers = [callee_of(result).function for result in results if type(result.node) is cst.Call]
    for candidate in filter(None, (function, *helpers)):
        steps = map(flow.step_of, candidate.header.body if candidate.header else ())
        if any(step and last_name(step.node) == "set_result" for step in steps):
            return True
    return False


def _is_only_queued(call: Site[cst.Call]) -> bool:
    """Return True for a dropped call of a method that queues a command, as on a pipeline."""
    method = callee_of(call).function
    return call.is_dropped and method is not None and _only_queues(method)


@query(on_cycle=False)
def _only_queues(method: Scope) -> bool:
    """Return True if a method appends an argument to a list on `self`, or calls one that does."""
    if method.is_async or any(statement.body for statement in method.statements):
        return False
    for step in filter(None, map(flow.step_of, method.statements)):
        owner = receiver(step)
        is_stored = owner and owner.path.startswith("self.") and last_name(step.node) == "append"
        parameters = signature(method).parameters
        if is_stored and any(given.path in parameters for given in arguments(step)):
            return True
    for result in returned(method, None):
        owner = receiver(result) if type(result.node) is cst.Call else None
        other = callee_of(result).function if owner and owner.path == "self" else None
        if other and _only_queues(other):
            return True
    return False


def _is_sent_by_batch(call: Site[cst.Call], value: Value) -> bool:
    """Return True for a request in a batch or a pipeline, which sends all its requests later."""
    owner = receiver(call)
    if value.kind is not Kind.INSTANCE or owner is None:
        return False
    is_entered = any(binder.keyword == "with" for binder in binders_of(call.scope, owner.path))
    return (is_entered and not holds_a_coroutine(value)) or usage.is_on_a_pipeline(call)
