"""Whether a call gives something that has to be awaited. This is the only answer to that."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow, usage, vocabulary
from reactlint.analysis.async_names import may_be_async
from reactlint.analysis.handlers import expected_errors
from reactlint.analysis.helpers import helper_behind
from reactlint.analysis.lazy_objects import builds_a_query, holds_a_coroutine
from reactlint.analysis.namesakes import async_namesake, namesakes
from reactlint.analysis.roles import Role, role_of
from reactlint.analysis.sleeps import sleeps_in
from reactlint.analysis.stand_ins import replaces_with_sync, stand_ins_for
from reactlint.analysis.streams import reaches_rx
from reactlint.base.query import query
from reactlint.inference import Kind, Value, called_name, callee_of, is_instance, value_of
from reactlint.inference.calls import result_of_any_call
from reactlint.inference.members import defines
from reactlint.inference.pipelines import is_observable
from reactlint.inference.results import returned
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, arguments, calls_in, receiver
from reactlint.syntax.tree import Scope

_MAY_BE_AWAITED = (Kind.COROUTINE, Kind.FUTURE, Kind.DUAL)
_RELEASES = ("set", "set_result", "release", "put", "put_nowait", "notify", "notify_all")


class Awaitable(NamedTuple):
    value: Value
    evidence: Site[Any] | Scope | None = None
    """Where its kind is not known: a like call that is awaited, or an async method of its name."""
    is_certain: bool = False
    """A coroutine straight from an `async def` or a library, which nothing may have replaced."""


def must_be_awaited(value: Value) -> bool:
    if value.kind is Kind.INSTANCE and value.scope:
        return is_instance(value, "typing.Coroutine") or holds_a_coroutine(value)
    return value.kind in (Kind.COROUTINE, Kind.FUTURE) and not value.optional


def awaitable_at(call: Site[cst.Call]) -> Awaitable | None:
    """What a call gives, if it has to be awaited: for certain, or on the evidence of other uses."""
    if receiver(call) and not may_be_async(last_name(call.node), call.scope):
        return None
    function = callee_of(call).function
    if _is_sync_all_through(function, call.scope) or _hands_back_an_argument(function):
        return None
    value = value_of(call)
    evidence = None
    if not (must_be_awaited(value) or builds_a_query(call)):
        if call.scope.is_async and _is_open(value):
            evidence = usage.evidence_for(call) or _namesake_of(call)
        if evidence is None:
            return None
    elif _is_left_running(call, value) or _is_run_by_its_maker(call, value):
        return None
    if call.is_dropped and function and _only_queues(function):
        return None
    patches = stand_ins_for(call)
    if any(replaces_with_sync(patch, call) for patch in patches):
        return None
    return Awaitable(value, evidence, not (evidence or patches) and _is_a_fresh_coroutine(call))


def _namesake_of(call: Site[cst.Call]) -> Scope | None:
    # Where an error is expected, a proxy that only shares the name may raise it at once.
    owner = receiver(call)
    expected = expected_errors(call.statement)
    is_in_doubt = expected and not (owner and value_of(owner).scope)
    is_lost = call.is_dropped and not is_in_doubt
    method = async_namesake(call) if is_lost and not value_of(call).is_known else None
    return method if method and not usage.speaks_against_awaiting(call) else None


def _is_open(value: Value) -> bool:
    """Whether other uses can say more of it than the model does."""
    return value.kind in (Kind.UNKNOWN, *_MAY_BE_AWAITED)


def may_give_an_awaitable(callee: Site[Any]) -> bool:
    """For a screen: whether some arguments could make a call give an awaitable or an observable."""
    called = value_of(callee)
    if _is_sync_all_through(called.function, callee.scope) and not reaches_rx(callee.module):
        return False
    result = result_of_any_call(called)
    if result is None:
        return not _hands_back_an_argument(called.function)
    if not result.is_known:
        module, name = callee.module, last_name(callee.node)
        return callee.scope.is_async and (
            usage.may_be_awaited(module, name)
            or usage.is_made_at_run_time(called)
            or any(it.is_async for it in namesakes(module, name))
        )
    return (
        (_is_open(result) and callee.scope.is_async)
        or (result.kind is Kind.UNION and callee.scope.is_async)
        or defines(result, "__await__")
        or must_be_awaited(result)
        or is_observable(result)
    )


def _is_sync_all_through(function: Scope | None, caller: Scope) -> bool:
    """A plain function may serve both modes, and sync code uses the sync one."""
    return function is not None and not (function.is_async or caller.is_async)


def _hands_back_an_argument(function: Scope | None) -> bool:
    """As fluent methods and Trial's assertions do. It makes nothing that could be lost."""
    return function is not None and _returns_only_parameters(function)


@query()
def _returns_only_parameters(function: Scope) -> bool:
    names = [it.path for it in returned(function, None)] if not function.is_async else []
    parameters = signature(function).parameters
    is_plain = not function.decorators and not function.yields
    return (
        is_plain
        and bool(names)
        and all(it in parameters and not binders_of(function, it) for it in names)
    )


def _is_a_fresh_coroutine(call: Site[cst.Call]) -> bool:
    callee = callee_of(call)
    function = callee.scope if callee.kind is Kind.FUNCTION else None
    is_defined = function and function.is_async and not function.module.is_a_stub
    return value_of(call).kind is Kind.COROUTINE and bool(
        is_defined or callee.kind is Kind.EXTERNAL
    )


def _is_left_running(call: Site[cst.Call], value: Value) -> bool:
    """A future is under way already, and many callers have no need to wait for it."""
    if value.kind is not Kind.FUTURE:
        return False
    if _is_released_later(call) or _may_be_done_already(callee_of(call).function):
        return True
    if called_name(call) in ("asyncio.gather", "asyncio.shield"):
        return False
    following = call.statement.next
    if following and (following.keyword == "while" or sleeps_in(following)):
        return True
    if called_name(call).startswith("asyncio."):
        return False
    if not call.scope.is_async or role_of(call.scope) is Role.BACKGROUND:
        return True
    return usage.is_often_dropped(call) or _is_followed_by_a_wait(call)


def _is_followed_by_a_wait(call: Site[cst.Call]) -> bool:
    """The next thing that the test awaits is an effect: a message, an event, or a helper's poll."""
    following = next((it for it in flow.after(call.statement) if it.awaits), None)
    if following is None:
        return False
    for wait in (it for it in calls_in(following) if it.is_awaited):
        name, helper = last_name(wait.node), helper_behind(wait.at(wait.node.func))
        if name in vocabulary.RECEIVING or vocabulary.WAITING.start(name):
            return True
        if helper and any(map(sleeps_in, helper.statements)):
            return True
    return False


def _may_be_done_already(function: Scope | None) -> bool:
    """It does its work at once, and gives a finished future so that callers may await it."""
    if function is None:
        return False
    made = (value_of(it).site if it.path else it for it in returned(function, None))
    calls = (it for it in made if it and type(it.node) is cst.Call)
    makers = [function, *(callee_of(it).function for it in calls)]
    steps = (flow.step_of(it) for one in makers if one and one.header for it in one.header.body)
    return any(it and last_name(it.node) == "set_result" for it in steps)


@query(on_cycle=False)
def _only_queues(method: Scope) -> bool:
    """It puts what it is given on a list of its object's, to be run later, or forwards to such."""
    if method.is_async or any(line.body for line in method.statements):
        return False
    parameters = signature(method).parameters
    for step in filter(None, map(flow.step_of, method.statements)):
        owner, given = receiver(step), arguments(step)[:1]
        is_kept = owner and owner.path.startswith("self.") and last_name(step.node) == "append"
        if is_kept and any(it.path in parameters for it in given):
            return True
    results = (it for it in returned(method, None) if type(it.node) is cst.Call)
    own = (callee_of(it).function for it in results if (to := receiver(it)) and to.path == "self")
    return any(it and _only_queues(it) for it in own)


def _is_run_by_its_maker(call: Site[cst.Call], value: Value) -> bool:
    """A batch may keep the requests that it hands out, and send them when its block ends."""
    owner = receiver(call)
    if value.kind is not Kind.INSTANCE or owner is None:
        return False
    is_entered = any(it.keyword == "with" for it in binders_of(call.scope, owner.path))
    return (is_entered and not holds_a_coroutine(value)) or usage.is_on_a_pipeline(call)


def _is_released_later(call: Site[cst.Call]) -> bool:
    """The work waits for something that the test goes on to do, so awaiting it here would hang."""
    jobs = [
        value_of(it).scope
        for it in arguments(call)
        if value_of(it).function or value_of(it).is_awaitable
    ]
    bodies = (
        line.reads for job in jobs if job and job.module is call.module for line in job.statements
    )
    used = call.variables.union(*bodies)
    later = (
        it for line in flow.after(call.statement) if line.mentions(used) for it in calls_in(line)
    )
    owners = (receiver(step) for step in later if last_name(step.node) in _RELEASES)
    return any(owner and not owner.variables.isdisjoint(used) for owner in owners)
