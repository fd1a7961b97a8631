"""How long a retry may wait before one of the test's own timers could decide its verdict."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
    Sleep,
    Statement,
    argument,
    arguments,
    callee_of,
    calls_in,
    checks_in,
    clocks,
    constant,
    flow,
    is_deadline,
    last_name,
    marks_of,
    member,
    poll_at,
    set_up_of,
    sleeps_in,
    value_of,
    vocabulary,
    wait_helper_at,
)

from ._steps import is_step, name_of

_SHORTEST_USEFUL = 1
# From here on, a number with no unit may as well be milliseconds.
_MANY = 100
_SHARED_HOOKS = ("setUpModule", "setup_module", "setUpClass", "setup_class")


def patience_of(sleep: Sleep, retried: list[Statement]) -> float:
    """The longest timeout that a retry may have; 0 if the time of the event is what is tested.

    A timer that the sleep outlasts is under test. A later one could do the work of a broken
    product, so the retry must give up well before it.
    """
    if _is_about_time(sleep, retried):
        return 0
    first = min(_timers_of(sleep), default=math.inf)
    is_cut_short = _follows_an_interruption(sleep.call.statement)
    if sleep.seconds is None:
        return 0 if is_cut_short or math.isfinite(first) else math.inf
    least, most = max(_SHORTEST_USEFUL, math.ceil(2 * sleep.seconds)), math.inf
    if math.isfinite(first):
        others = sum(map(_seconds_spent, sleep.call.scope.statements)) - sleep.seconds
        most = max(0, first - others) * 2 // 3
    if most < least:
        return 0
    return least if is_cut_short else most


def _is_about_time(sleep: Sleep, retried: list[Statement]) -> bool:
    start, function = sleep.call.statement, sleep.call.scope
    names = [it.value for line in (start, *retried) for it in line.tree.find(cst.Name)]
    calls = (it for line in function.statements for it in calls_in(line))
    if any(map(_names_a_timer, (function.name, *names))) or any(map(_measures_time, calls)):
        return True
    steps = filter(_may_set_a_timer, flow.before(start))
    given = (it for line in steps for call in calls_in(line) for it in arguments(call))
    lengths = (constant(it) for it in given if not _is_spent(it))
    return any(isinstance(it, float) and 0 < it < (sleep.seconds or 0) for it in lengths)


def _measures_time(call: Site[cst.Call]) -> bool:
    """A reading that only stamps a record, as in `Row(at=now())`, measures nothing."""
    outer = call.parent.node if call.parent else None
    is_a_field = isinstance(outer, cst.Element | cst.DictElement) or getattr(outer, "keyword", None)
    is_given = any(type(it.node) is cst.Arg for it in call.ancestors())
    return not (is_a_field and is_given) and clocks.reads_the_clock(call)


def _follows_an_interruption(sleep: Statement) -> bool:
    """Work that the product fails to stop may end by itself, and nothing shows when."""
    steps = islice(filter(is_step, flow.before(sleep)), 1)
    return any(name_of(it) in vocabulary.INTERRUPTING for it in steps)


def _timers_of(sleep: Sleep) -> Iterator[float]:
    """The seconds after which each may fire; 0 where that is not known."""
    earlier, length = list(flow.before(sleep.call.statement)), sleep.seconds or 0
    set_up = [line for it in set_up_of(sleep.call.scope).before for line in it.statements]
    for line in filter(_may_set_a_timer, (*earlier, *set_up)):
        yield from _timers_in(line)
        # An earlier one was not chosen by the test, and would have misled the sleep as well.
        yield from (it for call in calls_in(line) for it in _defaults_of(call) if it >= length > 0)
    fakes = (it for line in earlier for it in _fakes_in(line))
    for pause in (it for fake in fakes for line in fake.statements for it in sleeps_in(line)):
        loop = flow.enclosing_loop(pause.call.statement)
        repeats = loop and (poll := poll_at(loop)) and poll.has_no_condition and pause.seconds
        if repeats or pause.seconds is None or pause.seconds > length:
            yield pause.seconds or 0


def _fakes_in(line: Statement) -> Iterator[Scope]:
    """The tests' own functions that it defines or hands on, which may still be running."""
    if line.defines:
        yield line.defines
        yield from (it for inner in line.inside() if inner.defines for it in _fakes_in(inner))
        return
    for name in map(_whole, Site.of(line).find(cst.Name)):
        function, call = value_of(name).function, name.called_as
        is_over = call and function and (call.is_awaited or not function.is_async)
        if function and not is_over and line.module.project.is_test_code(function.module.path):
            yield function


def _names_a_timer(name: str) -> bool:
    return name in vocabulary.PACING or name in vocabulary.EXPIRY


def _may_set_a_timer(line: Statement) -> bool:
    return not (line.defines or poll_at(line) or sleeps_in(line) or checks_in(line))


def _is_spent(part: Site[Any]) -> bool:
    """It belongs to the deadline of a wait, or to that of a call which was awaited to its end."""
    for outer in (part, *part.ancestors()):
        if type(outer.node) is cst.Arg and (call := outer.parent):
            waiting = (vocabulary.JOINING, vocabulary.READING, vocabulary.WAITING)
            waits = call.is_awaited or any(last_name(call.node) in it for it in waiting)
            if waits and vocabulary.words_of(last_name(outer.node.keyword)) == ("timeout",):
                return True
        elif is_deadline(outer) and (outer.is_awaited or outer in flow.with_items(part.statement)):
            return True
    return False


def _timers_in(line: Statement) -> Iterator[float]:
    """One that began with an earlier test may be due at any moment; a deadline starts afresh."""
    for name in Site.of(line).find(cst.Name):
        word = name.node.value
        if _names_a_timer(word) and not _is_spent(name) and (length := _length_for(_whole(name))):
            is_under_way = word not in vocabulary.DEADLINE and _serves_many_tests(line.scope)
            yield from (0 if is_under_way else it for it in _seconds(length, word))


def _serves_many_tests(set_up: Scope) -> bool:
    has_a_scope = any(it.argument(None, "scope") for it in marks_of(set_up))
    return has_a_scope or set_up.name in _SHARED_HOOKS


def _defaults_of(call: Site[cst.Call]) -> Iterator[float]:
    """The timers that a constructor sets unless it is told otherwise."""
    cls = callee_of(call).scope
    if cls is None or not cls.is_class:
        return
    init = member(value_of(call), "__init__").function
    for line in [init.header] if init and init.header else cls.statements:
        fields = [(it.name, it.default) for it in line.tree.find(cst.Param) if init]
        fields += [(it.target, it.value) for it in line.tree.find(cst.AnnAssign)]
        for name, default in ((last_name(target), value) for target, value in fields):
            if default and _names_a_timer(name) and argument(call, None, name) is None:
                yield from _seconds(Site(default, line), name)


def _whole(name: Site[cst.Name]) -> Site[Any]:
    """`a.b` for its `b`."""
    outer = name.parent
    is_last = outer and type(outer.node) is cst.Attribute and outer.node.attr is name.node
    return outer if outer and is_last else name


def _length_for(name: Site[Any]) -> Site[Any] | None:
    match name.parent.node if name.parent else None:
        case cst.Arg(value) if value is name.node and value_of(name).function:
            return None  # Its sleeps tell.
        case cst.Arg(value):
            return name.at(value)
        case cst.AssignTarget():
            return name.at(name.statement.node.value)
        case cst.Call(args=[first, *_]):
            return name.at(first.value)
        case cst.Call() if vocabulary.DEADLINE.end(last_name(name.node)):
            return None  # `ClientTimeout()` sets no more than the product does by itself.
    return name


def _seconds(length: Site[Any], name: str) -> Iterator[float]:
    """The earliest that it can mean."""
    number = constant(length)
    if isinstance(number, int | float):
        yield number / 1000 if number >= _MANY or name in vocabulary.MILLISECONDS else number
    elif number is not None:
        yield 0


def _seconds_spent(line: Statement) -> float:
    """In its sleeps, and in the holds that have replaced others."""
    holds = (argument(it, None, "hold") for it in calls_in(line) if wait_helper_at(it))
    lengths = [*(it.seconds for it in sleeps_in(line)), *(constant(it) for it in holds if it)]
    is_known = not flow.enclosing_loop(line)
    return sum(it if is_known and isinstance(it, int | float) else math.inf for it in lengths)
