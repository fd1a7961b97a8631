"""Uses the other calls of a function as evidence of whether its result has to be awaited."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow, modes, vocabulary
from reactlint.analysis.handlers import expected_errors
from reactlint.analysis.methods_by_name import methods_named
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, constant, member, value_of
from reactlint.inference.branches import conditions_around
from reactlint.inference.members import defines
from reactlint.inference.modules import conftests_of
from reactlint.inference.naming import strings_in
from reactlint.inference.results import starts_a_task
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.site import Site, calls_in, receiver
from reactlint.syntax.tree import Module, Statement

_TAKE_AWAITABLES = frozenset(
    "create_task ensure_future gather run run_until_complete shield wait_for".split()
)
_AWAITING_WORDS = ("await", "yield", *_TAKE_AWAITABLES)
_RAISED_AT_ONCE = frozenset(["AttributeError", "NotImplementedError", "TypeError"])


class Uses(NamedTuple):
    """Calls of one function, by what is done with the result."""

    awaited: list[Site[Any]]
    dropped: list[Site[Any]]
    kept: list[Site[Any]]
    """The calls whose result is used in any other way."""

    @property
    def used_as_is(self) -> list[Site[Any]]:
        """Return the calls in async code that show that the result need not be awaited."""
        return [call for call in self.kept if call.scope.is_async and _is_used_as_is(call)]


def evidence_for(call: Site[cst.Call]) -> Site[Any] | None:
    """Return a similar call that is awaited, unless the other uses speak against awaiting."""
    is_dual = value_of(call).kind is Kind.DUAL
    is_generated = is_made_at_run_time(callee_of(call))
    if not (is_dual or is_generated or may_be_awaited(call.module, last_name(call.node))):
        return None
    uses = similar_calls(call)
    awaited, used_as_is = uses.awaited, uses.used_as_is
    # A generated `is_open()` may well be sync beside an async `open()`.
    follows_other_methods = is_generated and not vocabulary.QUESTION.start(last_name(call.node))
    if (is_dual or follows_other_methods) and not (awaited or used_as_is):
        awaited = _awaited_on_same_object(call)
    if len(used_as_is) * 2 >= len(awaited) or len(uses.dropped) > 1 + len(awaited):
        return None
    if _may_differ_by_call(call) or _is_kept_or_in_sync_mode(call, awaited):
        return None
    return next((other for other in awaited if _is_comparable(call, other)), None)


def speaks_against_awaiting(call: Site[cst.Call]) -> bool:
    """Return True if most similar calls are not awaited, or this one need not be."""
    uses = similar_calls(call)
    others = [other for other in (*uses.dropped, *uses.used_as_is) if other != call]
    return len(others) > len(uses.awaited) or _is_kept_or_in_sync_mode(call, uses.awaited)


def is_often_dropped(call: Site[cst.Call]) -> bool:
    """Return True if the result is dropped more than once, and more often than it is awaited."""
    uses = similar_calls(call)
    return len(uses.dropped) > max(1, len(uses.awaited))


def _may_differ_by_call(call: Site[cst.Call]) -> bool:
    """Return True if an awaited call of the same name says nothing about this call."""
    callee = callee_of(call)
    if callee.kind is Kind.MOCK or last_name(call.node) == "pipe":
        return True  # All mocks share an origin, and a pipe gives what its last operator does.
    function = callee.scope if callee.scope and callee.scope.is_function else None
    if function and starts_a_task(function):
        return True
    if function and not receiver(call) and call.node.args and function.module is call.module:
        return True  # The result of such a helper depends on its arguments.
    return any(binder.defines for binder in binders_of(call.scope, dotted(call.node.func)))


def _is_kept_or_in_sync_mode(call: Site[cst.Call], awaited: list[Site[Any]]) -> bool:
    """Return True if a variable or a pipeline keeps the result, or only another branch awaits."""
    if call.stored_as or _is_buffered(call):
        return True
    return any(modes.are_alternatives(call, other) for other in awaited)


def _conditions(call: Site[Any]) -> set[tuple[object, bool]]:
    return {(site.shape, holds) for site, holds in conditions_around(call.statement)}


def _is_comparable(call: Site[cst.Call], other: Site[Any]) -> bool:
    """Return True for a call in the same branch, with the same modes and expected errors."""
    expected, other_expected = expected_errors(call.statement), expected_errors(other.statement)
    if (expected and not other_expected) or (expected ^ other_expected) & _RAISED_AT_ONCE:
        return False
    is_local = call.scope is other.scope
    if not (_conditions(other) <= _conditions(call) if is_local else not _conditions(call)):
        return False
    return _modes_in_chain(call) == _modes_in_chain(other) or last_name(call.node) != last_name(
        other.node
    )


def _modes_in_chain(call: Site[cst.Call]) -> set[object]:
    """Return the mode arguments of a call, and of the calls that produced its receiver."""
    choices = _mode_arguments(call)
    for step in callee_of(call).trail():
        site = step.site if step.site and step.site.scope is call.scope else None
        if site and type(site.node) is cst.Call:
            choices |= _mode_arguments(site)
        elif site and type(site.node) is cst.Subscript:
            choices.update(key for key in strings_in(site) if key in vocabulary.MODE)
    return choices


def _mode_arguments(call: Site[cst.Call]) -> set[object]:
    """Return the arguments that can choose between a sync and an async result."""
    found: set[object] = set()
    for arg in call.node.args:
        given, keyword = call.at(arg.value), last_name(arg.keyword)
        if keyword in vocabulary.MODE and isinstance(flag := constant(given), bool):
            found.add((keyword, flag))
        elif given.path and (function := value_of(given).function):
            found.add(function.is_async)
        elif given.path and value_of(given).kind is Kind.ASYNC_MOCK:
            found.add(True)
        elif given.path and value_of(given).kind is Kind.CLASS and value_of(call).optional:
            found.add(value_of(given).name)
    return found


@query()
def may_be_awaited(module: Module, name: str) -> bool:
    """Return True if the name follows an awaiting word, here or in a `conftest.py` above."""
    candidates = (
        candidate for candidate in (module, *conftests_of(module)) if candidate.has_word(name)
    )
    statements = (
        statement for candidate in candidates for statement in candidate.scope.mentioning(name)
    )
    return any(_may_await(statement, name) for statement in statements)


def _may_await(statement: Statement, name: str) -> bool:
    before = statement.code.rpartition(f"{name}(")[0]
    return any(word in before for word in _AWAITING_WORDS)


def similar_calls(call: Site[cst.Call]) -> Uses:
    """Return the calls of the method on receivers of the same origin, here and in `conftest.py`."""
    name, origin = last_name(call.node), callee_of(call).origin
    total = Uses([], [], [])
    for module in (call.module, *conftests_of(call.module)) if origin else ():
        for awaiting in (True, False) if module.has_word(name) else ():
            if uses := _calls_by_origin(module, name, awaiting).get(origin):
                total.awaited.extend(uses.awaited)
                total.dropped.extend(uses.dropped)
                total.kept.extend(uses.kept)
    return total


@query(on_cycle={})
def _calls_by_origin(module: Module, name: str, awaiting: bool) -> dict[str, Uses]:
    """Return a sample of the calls of a name, grouped by the origin of the callee.

    `awaiting` selects either the statements that may await the call or the others, so that a sample
    of many calls cannot miss a rare `await`.
    """
    by_origin: dict[str, Uses] = {}
    statements = [
        statement
        for statement in module.scope.mentioning(name)
        if f"{name}(" in statement.code and _may_await(statement, name) == awaiting
    ]
    count = len(statements)
    stride = 1 + count // limits.USES.size if limits.USES.is_passed_by(count) else 1
    for statement in statements[::stride]:
        for call in calls_in(statement):
            if last_name(call.node) == name:
                _classify(call, by_origin.setdefault(callee_of(call).origin, Uses([], [], [])))
    return by_origin


def _classify(call: Site[cst.Call], uses: Uses) -> None:
    outer_call = call.passed_to
    if call.is_awaited or (outer_call and last_name(outer_call.node) in _TAKE_AWAITABLES):
        is_guarded = modes.awaitability_check(call) is not None
        (uses.kept if is_guarded else uses.awaited).append(call)
    else:
        (uses.dropped if call.is_dropped else uses.kept).append(call)


def _is_used_as_is(call: Site[cst.Call]) -> bool:
    if call.is_awaited:
        return True  # It needed a check first, so the function may also be sync.
    parent = call.parent
    if parent and isinstance(parent.node, cst.Assign | cst.AnnAssign):
        return flow.dropped_call(call.statement) is None
    return parent is not None and isinstance(parent.node, cst.Attribute | cst.Comparison)


def _awaited_on_same_object(call: Site[cst.Call]) -> list[Site[Any]]:
    """Return an await, in the same function, of another dual-mode or generated method."""
    owner = receiver(call)
    for use in flow.uses_of(owner.path, call.scope) if owner and owner.path else ():
        other = use.method_call
        if other and other.is_awaited and _mode_of(other) == _mode_of(call):
            return [other]
    return []


def _mode_of(call: Site[cst.Call]) -> tuple[bool, bool]:
    return value_of(call).kind is Kind.DUAL, is_made_at_run_time(callee_of(call))


def is_made_at_run_time(method: Value) -> bool:
    """Return True if `__getattr__` creates the method, as on a client built from a schema."""
    owner = method.base
    if method.is_known or owner is None or owner.kind is not Kind.INSTANCE or owner.scope is None:
        return False
    hook = member(owner, "__getattr__").function
    if hook is None or hook.mentioning("getattr") or defines(owner, method.step):
        return False  # A proxy has whatever its target has.
    may_be_in_a_subclass = method.site and methods_named(method.site.module, method.step)
    return not may_be_in_a_subclass


def is_on_a_pipeline(call: Site[cst.Call]) -> bool:
    """Return True if the receiver comes from a call of `pipeline`."""
    return any(value.step == "pipeline" for value in callee_of(call).trail())


def _is_buffered(call: Site[cst.Call]) -> bool:
    """Return True for a command that is queued on a pipeline and sent by a later `execute()`."""
    target, name = receiver(call), last_name(call.node)
    if target is None or name == "execute":
        return False
    if is_on_a_pipeline(call):
        return name not in ("watch", "unwatch", "reset", "discard", "aclose")
    for statement in (*flow.before(call.statement), *flow.after(call.statement)):
        for other in calls_in(statement) if statement.mentions(target.variables) else ():
            takes_no_command = all(arg.keyword for arg in other.node.args)
            if last_name(other.node) in ("multi", "execute") and takes_no_command:
                return True
    return False
