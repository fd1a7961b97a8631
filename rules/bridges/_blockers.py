"""Recognise the calls that block their thread until something else has happened."""

from enum import Enum, auto
from typing import NamedTuple

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
    Statement,
    argument,
    calls_in,
    constant,
    expected_by,
    flow,
    helper_behind,
    in_poll,
    is_instance,
    last_name,
    receiver,
    sleep_at,
    stream_check,
    value_of,
    wait_helper_at,
)

from ._bridges import bridge_at

HANDLES = {
    "result": "concurrent.futures.Future",
    "join": "threading.Thread",
    "wait": "threading.Event",
}
RETRIES = ("eventually", "consistently")


class WaitKind(Enum):
    SLEEP = auto()
    POLL = auto()
    """A sleep between the attempts of a poll."""
    HANDLE = auto()
    """A wait for a thread, a concurrent future or a `threading.Event`."""
    STREAM = auto()
    SYNC_FORM = auto()
    """One of the wait helpers, as it is written in a sync test."""


class Blocker(NamedTuple):
    call: Site[cst.Call]
    kind: WaitKind


def blocker_at(call: Site[cst.Call]) -> Blocker | None:
    """Return the blocking wait that a call is, if it is one."""
    kind = _kind_of(call)
    return Blocker(call, kind) if kind else None


def blocker_in_helper(call: Site[cst.Call], depth: int = 2) -> Blocker | None:
    """Return the first blocking wait in the sync helper that a call runs.

    The calls that a nested function makes are not followed, because they are reported there.
    """
    helper = helper_behind(call.at(call.node.func)) if depth else None
    if helper is None or not runs_when_called(helper):
        return None
    depth = 0 if helper.parent and helper.parent.is_function else depth - 1
    for inner in (found for statement in helper.statements for found in calls_in(statement)):
        blocker = blocker_at(inner) or blocker_in_helper(inner, depth)
        if blocker and _is_usually_reached(inner.statement, blocker):
            return blocker
    return None


def _is_usually_reached(statement: Statement, blocker: Blocker) -> bool:
    """Return True if a helper's statement runs on every call, or is a poll's usual pause."""
    if blocker.kind is WaitKind.POLL:
        return all(block.keyword != "except" for block in statement.ancestors())
    return flow.on_every_path(flow.entry_of(statement.scope), lambda other: other is statement)


def runs_when_called(function: Scope) -> bool:
    """Return True unless the function is a generator, async, or decorated so that it may defer."""
    decorators = (Site(header.node.decorator, header).path for header in function.decorators)
    is_plain = all(name in ("staticmethod", "classmethod") for name in decorators)
    return is_plain and not (function.is_async or function.yields)


def _kind_of(call: Site[cst.Call]) -> WaitKind | None:
    name, owner = last_name(call.node), receiver(call)
    if sleep := sleep_at(call):
        if not sleep.blocks_the_thread or sleep.seconds == 0 or sleep.is_virtual:
            return None
        return WaitKind.POLL if in_poll(call.statement) else WaitKind.SLEEP
    if _is_sync_form(call):
        # The wait helpers refuse to block a running loop, and a test may expect that error.
        contexts = (*flow.with_items(call.statement), *flow.enclosing_contexts(call.statement))
        return None if any(map(expected_by, contexts)) else WaitKind.SYNC_FORM
    if name == "run" and (bridge := bridge_at(call)):
        return None if bridge.stream.is_literal or bridge.stream.feeding_thread else WaitKind.STREAM
    is_handle = owner and name in HANDLES and is_instance(value_of(owner), HANDLES[name])
    return WaitKind.HANDLE if is_handle and constant(argument(call, 0, "timeout")) != 0 else None


def _is_sync_form(call: Site[cst.Call]) -> bool:
    """Return True for `until(...).wait()`, `for ... in eventually()` and `with should(...)`."""
    statement = call.statement
    if last_name(call.node) == "wait" and (pending := receiver(call)):
        origin = value_of(pending).site or pending
        is_call = type(origin.node) is cst.Call
        return is_call and (wait_helper_at(origin) == "until" or stream_check(origin) is not None)
    if statement.keyword == "for" and statement.node.iter is call.node:
        return not statement.is_async and wait_helper_at(call) in RETRIES
    is_entered = call in flow.with_items(statement) and not statement.is_async
    return is_entered and stream_check(call) is not None
