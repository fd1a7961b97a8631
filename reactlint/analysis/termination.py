"""Decides whether awaiting a call is sure to finish without any help from its caller.

Any wait, and any loop that is not over a collection, counts as something that may never end.
"""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis import effects, flow, vocabulary
from reactlint.analysis.call_effects import is_only_a_wrapper
from reactlint.analysis.effects import Effect
from reactlint.analysis.sleeps import Sleep, sleep_at
from reactlint.inference import Kind, Value, called_name, callee_of, is_instance, value_of
from reactlint.inference.functions import enter
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, arguments, calls_in, receiver
from reactlint.syntax.tree import Scope, Statement

_LONGEST_SLEEP = 30
# A service's main loop is near its entry point, so deeper calls are assumed to end.
_DEEPEST_CALL = 3
_ENDLESS_ITERATORS = ("itertools.count", "itertools.cycle", "itertools.repeat", "builtins.iter")
_RUN_IN_A_THREAD = ("to_thread", "run_sync", "run_in_executor")


def statements_run_by(call: Site[cst.Call]) -> list[Statement] | None:
    """Return the project's statements that awaiting a call runs, or None if it may never end."""
    walk = _Walk()
    return walk.statements if all(map(walk.call_ends, call.find(cst.Call))) else None


def can_return(function: Scope) -> bool:
    """Return True if some path through a function ends without an exception."""
    return not flow.on_every_path(flow.entry_of(function), lambda statement: False)


def holds_a_lock(statement: Statement) -> bool:
    """Return True if a function may hold a lock at a statement, which a callee could wait for."""
    is_entered = any(
        context.statement.is_async and context.path
        for context in flow.enclosing_contexts(statement)
    )
    earlier = (call for step in flow.before(statement) for call in calls_in(step))
    return is_entered or any(last_name(call.node) == "acquire" for call in earlier)


class _Walk:
    """Follows a call into the functions that it runs."""

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self._entered: set[Scope] = set()
        self._running: list[Scope] = []

    def call_ends(self, call: Site[cst.Call]) -> bool:
        callee = callee_of(call)
        if value_of(call).kind is Kind.COROUTINE and _is_left_to_a_task(call):
            return True
        if last_name(call.node) in _RUN_IN_A_THREAD:
            return all(self._job_ends(job) for job in arguments(call)[:2])
        if sleep := sleep_at(call):
            return _is_short(sleep)
        if is_only_a_wrapper(call):
            return True  # It ends when the calls among its arguments do.
        if call.is_awaited and _gives_a_future(call):
            return False
        if callee.kind is Kind.UNION:
            return all(self._callee_ends(option(), call) for option in callee.items)
        return self._callee_ends(callee, call)

    def _callee_ends(self, callee: Value, call: Site[cst.Call]) -> bool:
        function = callee.function
        if function and not function.module.is_a_stub:
            return self._body_ends(callee, call)
        name, actions = last_name(call.node), effects.actions_in(call)
        waits = [action for action in actions if action.effect is Effect.WAIT]
        if call.is_awaited or call.passed_to or value_of(call).kind is Kind.COROUTINE:
            return not (waits or _is_named_as_endless(name) or _may_be_full(call))
        blocks = call.is_dropped and (waits or name.endswith("forever"))
        return not (blocks or any(action.is_certain for action in waits))

    def _job_ends(self, job: Site[Any]) -> bool:
        value = value_of(job)
        if value.function:
            return self._body_ends(value, None)
        name = last_name(job.node)
        return not (
            value.lambda_ or _is_named_as_endless(name) or name in ("get", "join", "result")
        )

    def _body_ends(self, callee: Value, call: Site[cst.Call] | None) -> bool:
        function, frame = callee.function, enter(callee, call)
        assert function
        if function in self._running:
            return not function.is_async  # A recursive plain function only computes.
        depth = len(self._running) if function.is_async else len(self._running) + 2
        if frame is None or function in self._entered or depth > _DEEPEST_CALL:
            return True
        self._entered.add(function)
        self._running.append(function)
        self.statements += function.statements
        ends = not _waits_by_itself(function) and all(
            self.call_ends(inner)
            for statement in function.statements
            for inner in calls_in(statement, frame)
        )
        self._running.pop()
        return ends


def _waits_by_itself(function: Scope) -> bool:
    """Return True if a function has an open-ended loop, or waits other than in a call."""
    if any(_may_loop_for_ever(statement) for statement in function.statements):
        return True
    first = function.statements[:1]
    actions = (action for start in first for action in effects.actions_from(start))
    return any(
        action.effect is Effect.WAIT
        and (type(action.site.node) is not cst.Call or action.site.statement.keyword == "with")
        for action in actions
    )


def _may_loop_for_ever(statement: Statement) -> bool:
    if statement.keyword == "while":
        has_no_exit = flow.is_always_entered(statement) and not flow.exits_of(statement)
        return statement.scope.is_async or has_no_exit
    return any(is_async or _is_endless(items) for items, is_async in _iterated_by(statement))


def _iterated_by(statement: Statement) -> Iterator[tuple[Site[Any], bool]]:
    """Yield each iterable of a statement's loop and comprehensions, and whether it is async."""
    site = Site.of(statement)
    loops: list[Site[Any]] = [*site.find(cst.For), *site.find(cst.CompFor)]
    for loop in loops:
        yield site.at(loop.node.iter), loop.node.asynchronous is not None


def _is_endless(items: Site[Any]) -> bool:
    source = value_of(items).site or items
    calls = [*items.find(cst.Call), *source.find(cst.Call)]
    is_generated = value_of(items).kind is Kind.GENERATOR
    return is_generated or any(called_name(call) in _ENDLESS_ITERATORS for call in calls)


def _is_left_to_a_task(coroutine: Site[cst.Call]) -> bool:
    outer_call = coroutine.passed_to
    return outer_call is not None and effects.starts(outer_call) and not outer_call.is_awaited


def _gives_a_future(call: Site[cst.Call]) -> bool:
    """Return True if a call may give an awaitable that other code has to complete."""
    value = value_of(call)
    if value.kind is Kind.UNKNOWN:
        function = callee_of(call).function
        return not function.is_async if function else last_name(call.node) == "create_future"
    return value.kind is not Kind.COROUTINE


def _is_short(sleep: Sleep) -> bool:
    """Return False for a sleep that is known to be long, or that mentions infinity."""
    if sleep.seconds is not None:
        return sleep.seconds <= _LONGEST_SLEEP
    length = value_of(sleep.length) if sleep.length else None
    if length is None or length.name == "math.inf":
        return False
    return length.site is None or called_name(length.site) != "builtins.float"


def _is_named_as_endless(name: str) -> bool:
    return name in vocabulary.OPEN_ENDED or name in vocabulary.WAITING


def _may_be_full(call: Site[cst.Call]) -> bool:
    """Return True if a call puts an item in a queue or channel that may have no room for it."""
    owner, name = receiver(call), last_name(call.node)
    if owner is None or name not in ("put", "send"):
        return False
    container = value_of(owner)
    if is_instance(container, "asyncio.Queue"):
        creation = container.site
        return creation is None or type(creation.node) is not cst.Call or bool(creation.node.args)
    is_a_channel = callee_of(call).name.startswith(("trio.", "anyio."))
    return is_a_channel or (name == "put" and not container.is_known and len(call.node.args) == 1)
