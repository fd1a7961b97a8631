"""The steps near a sleep, and what kind each is."""

from itertools import islice, takewhile
from typing import NamedTuple

import libcst as cst

from reactlint.api import (
    Check,
    Kind,
    Site,
    Statement,
    Style,
    argument,
    called_name,
    calls_in,
    checks_in,
    constant,
    flow,
    in_cleanup,
    is_deadline,
    last_name,
    only_logs,
    poll_at,
    query,
    receiver,
    sleeps_in,
    value_of,
    vocabulary,
)


def is_step(line: Statement) -> bool:
    """Whether it does anything that a sleep could matter to."""
    if line.defines or line.keyword in ("try", "else", "finally", "@"):
        return False
    if line.keyword == "with" and not calls_in(line):
        return False  # It takes a lock, to look at what the lock guards.
    return line.awaits or any(not _is_inert(call) for call in calls_in(line))


def _is_inert(call: Site[cst.Call]) -> bool:
    name = called_name(call)
    is_bookkeeping = last_name(call.node) in ("addCleanup", "addAsyncCleanup", "addfinalizer")
    return (
        is_bookkeeping or only_logs(call) or name.startswith(("builtins.", "gc.", "unittest.mock."))
    )


def main_call(line: Statement) -> Site[cst.Call] | None:
    """The outermost call that does something."""
    return next((call for call in calls_in(line) if not _is_inert(call)), None)


def name_of(line: Statement) -> str:
    call = main_call(line)
    return last_name(call.node) if call else ""


def is_stimulus(line: Statement) -> bool:
    """A step that is taken for its effect, not for a result."""
    if checks_in(line) or not is_step(line):
        return False
    is_bare = not line.keyword and not line.binds
    return is_bare or line.keyword in ("with", "while") or vocabulary.SENDING.start(name_of(line))


def waits_by_itself(line: Statement) -> bool:
    """A poll, a join, a receive, or a call with a deadline of its own."""
    if poll_at(line):
        return (
            any(it.awaits or sleeps_in(it) or waits_by_itself(it) for it in line.inside())
            or line.awaits
        )
    if any(type(it.node.expression) is not cst.Call for it in Site.of(line).find(cst.Await)):
        return True
    return any(map(_waits, calls_in(line)))


def _starts_its_own_work(call: Site[cst.Call]) -> bool:
    """It waits only for what it starts, and not for what was under way before."""
    if last_name(call.node) == "gather":
        given = call.node.args
        return all(type(it.value) is cst.Call and not it.star for it in given if not it.keyword)
    return called_name(call).startswith(("subprocess.run", "subprocess.check_"))


def _waits(call: Site[cst.Call]) -> bool:
    name, owner = last_name(call.node), receiver(call)
    if _starts_its_own_work(call):
        return False
    if owner and called_name(owner).startswith("playwright.") and last_name(owner.node) == "expect":
        return True
    keywords = (last_name(it.keyword) for it in call.node.args)
    named = (it for it in keywords if vocabulary.DEADLINE.start(it))
    limit = argument(call, 3 if called_name(call) == "select.select" else None, *named)
    if limit or name.endswith("_nowait"):
        return limit is not None and constant(limit) != 0
    if name == "result":
        return owner is not None and value_of(owner).kind not in (Kind.TASK, Kind.FUTURE)
    if name == "join":
        return (
            owner is not None and not owner.is_literal and not called_name(call).startswith("os.")
        )
    blocks = called_name(call) == "queue.Queue.get" and constant(argument(call, 0, "block")) is True
    is_a_queues = name == "get" and (blocks or not call.node.args)
    is_a_streams = name == "read" and call.is_awaited and bool(call.node.args)
    is_named_so = any(words.start(name) for words in (vocabulary.WAITING, vocabulary.RECEIVING))
    return (
        is_a_queues
        or is_a_streams
        or is_named_so
        or is_deadline(call)
        or (name in vocabulary.POLLING and name != "poll")
    )


def starts_something(statement: Statement) -> bool:
    names = (last_name(call.node) for call in calls_in(statement))
    return any(name in vocabulary.STARTING and name != "create_task_group" for name in names)


class Dependant(NamedTuple):
    """What needs a sleep to have been long enough."""

    statement: Statement
    label: str


def is_like(one: Statement, other: Statement) -> bool:
    calls = main_call(one), main_call(other)
    return None not in calls and len({it.at(it.node.func).shape for it in calls if it}) == 1


def steps_before(sleep: Statement) -> list[Statement]:
    return list(islice(filter(is_step, flow.before(sleep)), 4))


@query(on_cycle=[])
def steps_after(sleep: Statement) -> list[Statement]:
    reached = takewhile(lambda line: not (in_cleanup(line) and is_step(line)), flow.after(sleep))
    later = (line for line in reached if not in_cleanup(line))
    return [line for line in islice(later, 40) if checks_in(line) or is_step(line) or line.binds]


def unwaited_steps(sleep: Statement) -> list[Statement]:
    """Those since the test last waited in any way, latest first."""

    def waits(line: Statement) -> bool:
        return bool(sleeps_in(line)) or (waits_by_itself(line) and not starts_something(line))

    return list(takewhile(lambda line: not waits(line), steps_before(sleep)))


def is_a_verdict(check: Check) -> bool:
    return check.style not in (Style.FAIL, Style.RAISES)
