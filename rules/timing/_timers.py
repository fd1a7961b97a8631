"""The timers that may be running while a test sleeps."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
    Sleep,
    Statement,
    Style,
    arguments,
    calls_in,
    checks_in,
    constant,
    flow,
    helper_behind,
    is_deadline,
    last_name,
    marks_of,
    poll_at,
    query,
    set_up_of,
    sleeps_in,
    value_of,
    vocabulary,
)

from ._periods import periods_behind
from ._timer_names import Timer, fires_once, names_a_timer, seconds_of

_SHARED_HOOKS = ("setUpModule", "setup_module", "setUpClass", "setup_class")


@query(on_cycle=[])
def timers_of(sleep: Sleep) -> list[Timer]:
    return list(_timers_of(sleep))


def _timers_of(sleep: Sleep) -> Iterator[Timer]:
    earlier, length = list(flow.before(sleep.call.statement)), sleep.seconds or 0
    set_up = [line for it in set_up_of(sleep.call.scope).before for line in it.statements]
    for line in filter(_may_set_a_timer, (it for step in earlier for it in _in_factories(step))):
        # A length that is not known there is one of its parameters, which the call has shown.
        yield from (it for it in _named_timers(line, length) if it.seconds)
        behind = (it for call in calls_in(line) for it in periods_behind(call, sleep))
        yield from (it for it in behind if it.is_tested)
    for line in filter(_may_set_a_timer, (*earlier, *set_up)):
        yield from _named_timers(line, length)
        for call in calls_in(line):
            yield from periods_behind(call, sleep)
            yield from _unnamed_timers(call, length) if line.scope is sleep.call.scope else ()
    fakes = (it for line in earlier for it in _fakes_in(line))
    for pause in (it for fake in fakes for line in fake.statements for it in sleeps_in(line)):
        loop = flow.enclosing_loop(pause.call.statement)
        repeats = loop and (poll := poll_at(loop)) and poll.has_no_condition and pause.seconds
        if repeats or pause.seconds is None or pause.seconds > length:
            yield Timer(pause.seconds or 0, is_tested=0 < (pause.seconds or 0) < length)


def _in_factories(line: Statement) -> Iterator[Statement]:
    """The statements of the tests' own helpers that it calls for a result."""
    for call in calls_in(line) if line.binds and not line.defines else ():
        helper = helper_behind(call.at(call.node.func))
        yield from helper.statements if helper else ()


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


def _may_set_a_timer(line: Statement) -> bool:
    """A helper that asserts may also act."""
    if line.defines or poll_at(line) or sleeps_in(line):
        return False
    return all(it.style is Style.HELPER for it in checks_in(line))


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


def _named_timers(line: Statement, slept: float) -> Iterator[Timer]:
    """One that began with an earlier test may be due at any moment; a deadline starts afresh."""
    for word, length in _named_lengths(Site.of(line)):
        is_under_way = word not in vocabulary.DEADLINE and _serves_many_tests(line.scope)
        for seconds in seconds_of(length, word):
            is_tested = 0 < seconds < slept
            yield Timer(0) if is_under_way else Timer(seconds, is_tested, fires_once(word))


def _named_lengths(site: Site[Any]) -> Iterator[tuple[str, Site[Any]]]:
    for name in site.find(cst.Name):
        word = name.node.value
        if names_a_timer(word) and not _is_spent(name) and (length := _length_for(_whole(name))):
            yield word, length
    for entry in site.find(cst.DictElement):
        key, length = constant(entry.at(entry.node.key)), entry.at(entry.node.value)
        if isinstance(key, str) and names_a_timer(key) and isinstance(constant(length), float):
            yield key, length


def _unnamed_timers(call: Site[cst.Call], slept: float) -> Iterator[Timer]:
    """A fraction below the sleep's length, as in `ring(0.05)` or `timedelta(seconds=0.05)`."""
    for given in arguments(call):
        seconds = constant(given)
        if isinstance(seconds, float) and 0 < seconds < slept and not _is_spent(given):
            around = [getattr(it.node, "keyword", it.node) for it in given.ancestors()]
            yield Timer(seconds, True, any(fires_once(last_name(it)) for it in around))


def _serves_many_tests(set_up: Scope) -> bool:
    has_a_scope = any(it.argument(None, "scope") for it in marks_of(set_up))
    return has_a_scope or set_up.name in _SHARED_HOOKS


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
        case cst.Call(args=[_, *_] as args):
            given = [name.at(it.value) for it in args]
            return next((it for it in given if isinstance(constant(it), float)), given[0])
        case cst.Call() if vocabulary.DEADLINE.end(last_name(name.node)):
            return None  # `ClientTimeout()` sets no more than the product does by itself.
    return name
