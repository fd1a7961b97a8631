"""The calls that hold up their thread until something else has happened."""

from enum import Enum, auto
from typing import NamedTuple

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
    argument,
    calls_in,
    constant,
    expected_by,
    expected_errors,
    flow,
    helper_behind,
    in_cleanup,
    in_poll,
    is_instance,
    last_name,
    receiver,
    sleep_at,
    stream_check,
    value_of,
    vocabulary,
    wait_helper_at,
)

from ._bridges import bridge_at

HANDLES = {
    "result": "concurrent.futures.Future",
    "join": "threading.Thread",
    "wait": "threading.Event",
}
RETRIES = ("eventually", "consistently")


class Way(Enum):
    SLEEP = auto()
    POLL = auto()
    """A sleep between the rounds of a poll."""
    HANDLE = auto()
    """Waiting for a thread, a concurrent future or a `threading.Event`."""
    STREAM = auto()
    SYNC_FORM = auto()
    """One of the wait helpers, as it is spelt in a sync test."""


class Blocker(NamedTuple):
    call: Site[cst.Call]
    way: Way


def blocker_at(call: Site[cst.Call]) -> Blocker | None:
    way = _way(call)
    return Blocker(call, way) if way else None


def blocker_behind(call: Site[cst.Call], depth: int = 2) -> Blocker | None:
    """In the sync helper that is called. A nested function answers for its own calls."""
    helper = helper_behind(call.at(call.node.func)) if depth else None
    if helper is None or not runs_at_once(helper) or helper.name in vocabulary.TIDYING:
        return None
    is_nested = helper.parent is not None and helper.parent.is_function
    for line in helper.statements:
        for inner in calls_in(line):
            found = blocker_at(inner) or blocker_behind(inner, 0 if is_nested else depth - 1)
            # Asked last, as it searches the suite for the helper's callers.
            if found and not in_cleanup(line):
                return found
    return None


def runs_at_once(function: Scope) -> bool:
    """Calling a generator or coroutine function runs nothing; a decorator may add a thread."""
    marks = (Site(line.node.decorator, line).path for line in function.decorators)
    is_plain = all(name in ("staticmethod", "classmethod") for name in marks)
    return is_plain and not (function.is_async or function.yields)


def _way(call: Site[cst.Call]) -> Way | None:
    statement, name, owner = call.statement, last_name(call.node), receiver(call)
    if sleep := sleep_at(call):
        is_a_retry = any(block.keyword == "except" for block in statement.ancestors())
        if not sleep.blocks_the_thread or sleep.seconds == 0 or is_a_retry or sleep.is_virtual:
            return None
        return Way.POLL if in_poll(statement) else Way.SLEEP
    if _is_a_sync_form(call):
        is_expected = expected_errors(statement) or any(
            map(expected_by, flow.with_items(statement))
        )
        return None if is_expected else Way.SYNC_FORM
    if name == "run" and (bridge := bridge_at(call)):
        return None if bridge.stream.is_literal or bridge.stream.feeding_thread else Way.STREAM
    is_a_handle = owner and name in HANDLES and is_instance(value_of(owner), HANDLES[name])
    return Way.HANDLE if is_a_handle and constant(argument(call, 0, "timeout")) != 0 else None


def _is_a_sync_form(call: Site[cst.Call]) -> bool:
    statement = call.statement
    if last_name(call.node) == "wait" and (pending := receiver(call)):
        made = value_of(pending).site or pending
        is_made_here = type(made.node) is cst.Call
        return is_made_here and (wait_helper_at(made) == "until" or stream_check(made) is not None)
    if statement.keyword == "for" and statement.node.iter is call.node:
        return not statement.is_async and wait_helper_at(call) in RETRIES
    is_entered = call in flow.with_items(statement) and not statement.is_async
    return is_entered and stream_check(call) is not None
