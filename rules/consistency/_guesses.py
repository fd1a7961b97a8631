"""Stale reads of a service that is known only by the names of its methods."""

from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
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

from ._accesses import accesses_at
from ._answers import check_of
from ._reach import stores_in_reach
from ._stale_reads import StaleRead
from ._waits import is_named_as_a_wait

_HAND_OVER = ("call_later", "call_soon", "put_nowait")
_GUESSED = Store(
    advice="read the item directly, or wait until the query shows it; "
    "if this store is consistent, list it under `consistent-stores`",
)


def guessed_stale_reads(test: Scope) -> Iterator[StaleRead]:
    writes: dict[object, Step] = {}
    for step in steps_of(test).following(goes_into=lambda step: False):
        call, service = step.call, step.callee.base
        may_wait = is_named_as_a_wait(call) or any(arg.star == "**" for arg in call.node.args)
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
    """Of the stream assertions whose subject it is."""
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
    """Nothing of it is in sight, or what is in sight leaves the write to the background."""
    if method := write.callee.function:
        hands_over = any(spawns_in(method)) or any(
            last_name(call.node) in _HAND_OVER for it in method.statements for call in calls_in(it)
        )
        return hands_over and not any(line.awaits for line in method.statements)
    trail = list(service.trail())
    name = trail[-1].name.removeprefix("<parameter ").removesuffix(">")
    is_given = name != trail[-1].name and not any(it.is_known or it.step == "()" for it in trail)
    # The tests of a mixin get their fixtures from its subclasses.
    is_mixin = test.parent and test.parent.is_class and not test.parent.name.startswith("Test")
    is_chosen = any("parametrize" in mark.names for mark in marks_of(test))
    is_made = any(fixture.name == name for fixture in set_up_of(test).before)
    return is_given and not (is_mixin or is_chosen or is_made)


def _shows_consistency(service: Value, read: Step) -> bool:
    call, module = read.call, read.call.module
    if accesses_at(call, stores_in_reach(module)):
        return True  # Its description decides.
    if is_named(service, module.project.settings.consistent_stores, module):
        return True
    around = (call.at(call.node.func), *flow.enclosing_contexts(call.statement))
    names = [it.node.value for site in around for it in site.find(cst.Name)]
    if any(it in vocabulary.CONSISTENT_STORE or it in vocabulary.TRANSACTION for it in names):
        return True
    return any(str(constant(it)).lower().split()[:1] == ["select"] for it in arguments(call))
