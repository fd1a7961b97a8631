"""Stale reads of a service that is known only by the names of its methods."""

from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
    Statement,
    Step,
    Store,
    Value,
    arguments,
    calls_in,
    constant,
    flow,
    is_named,
    last_name,
    marks_of,
    set_up_of,
    spawns_in,
    steps_of,
    stream_check,
    value_of,
    vocabulary,
)

from ._accesses import accesses_at, is_named_as_a_barrier
from ._answers import check_of
from ._reach import called_names, stores_in_reach
from ._stale_reads import StaleRead
from ._stand_ins import names_that_count

_HAND_OVER = ("call_later", "call_soon", "put_nowait")
_GUESSED = Store(
    advice="read the item directly, or wait until the query shows it; "
    "if this store is consistent, list it under `consistent-stores`",
)


def guessed_stale_reads(test: Scope) -> Iterator[StaleRead]:
    """Yield each checked query that follows an awaited command on the same object."""
    writes: dict[object, Step] = {}

    def is_wanted(statement: Statement) -> bool:
        """Until there is a write, only a statement that may wait for one is worth parsing."""
        if writes:
            return True
        may_wait = any(word in statement.code for word in ("await", "yield", "should"))
        return may_wait and any(map(vocabulary.WRITE.start, called_names(statement)))

    for step in steps_of(test).following(lambda step: False, is_wanted):
        call, service = step.call, step.callee.base
        may_wait = is_named_as_a_barrier(call) or any(arg.star == "**" for arg in call.node.args)
        if may_wait or (writes and step.is_polled):
            writes.clear()
        for given in arguments(call) if writes else ():
            writes.pop(value_of(given).identity, None)
        if service is None or may_wait:
            continue
        if vocabulary.WRITE.start(last_name(call.node)) and _is_waited_for(call):
            writes[service.identity] = step
            continue
        write = writes.get(service.identity)
        is_suspect = write and _is_a_checked_query(step) and _may_lag(service, write, test)
        if is_suspect and not _shows_consistency(service, step):
            yield StaleRead(_GUESSED, writes.pop(service.identity), step)


def _terminals(call: Site[cst.Call]) -> list[str]:
    """Return the last methods, such as `emit`, of the stream assertions about a call."""
    chains = (stream_check(outer) for outer in call.ancestors() if type(outer.node) is cst.Call)
    return [chain.terminal for chain in chains if chain and chain.terminal and chain.stream == call]


def _is_waited_for(call: Site[cst.Call]) -> bool:
    return call.is_awaited or bool(_terminals(call))


def _is_a_checked_query(step: Step) -> bool:
    if not vocabulary.QUERY.start(last_name(step.call.node)):
        return False
    waits_for_an_item = not {"match", "be"}.isdisjoint(_terminals(step.call))
    return not waits_for_an_item and check_of(step) is not None


def _may_lag(service: Value, write: Step, test: Scope) -> bool:
    """Return True for a fixture that is out of sight, or a write that is left to the background."""
    if method := write.callee.function:
        called = (last_name(call.node) for each in method.statements for call in calls_in(each))
        hands_over = any(spawns_in(method)) or any(name in _HAND_OVER for name in called)
        return hands_over and not any(statement.awaits for statement in method.statements)
    trail = list(service.trail())
    name = trail[-1].name.removeprefix("<parameter ").removesuffix(">")
    is_given = name != trail[-1].name and not any(
        each.is_known or each.step == "()" for each in trail
    )
    # The tests of a mixin get their fixtures from its subclasses.
    is_mixin = test.parent and test.parent.is_class and not test.parent.name.startswith("Test")
    is_chosen = any("parametrize" in mark.names for mark in marks_of(test))
    is_made = any(fixture.name == name for fixture in set_up_of(test).before)
    return is_given and not (is_mixin or is_chosen or is_made)


def _shows_consistency(service: Value, read: Step) -> bool:
    """Return True for a described store, a consistent one, a transaction, or SQL."""
    call, module = read.call, read.call.module
    if accesses_at(call, stores_in_reach(module)):
        return True  # Its description decides.
    if is_named(service, module.project.settings.consistent_stores, module):
        return True
    around = (call.at(call.node.func), *flow.enclosing_contexts(call.statement))
    names = [name for site in around for name in names_that_count(site)]
    if any(name in vocabulary.CONSISTENT_STORE or name in vocabulary.TRANSACTION for name in names):
        return True
    return any(str(constant(given)).lower().split()[:1] == ["select"] for given in arguments(call))
