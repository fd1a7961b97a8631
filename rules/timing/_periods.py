"""The timers that the product sets by itself."""

from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Site,
    Sleep,
    Statement,
    argument,
    callee_of,
    claims_among,
    constant,
    flow,
    last_name,
    member,
    sleeps_in,
    value_of,
    vocabulary,
)

from ._timer_names import Timer, fires_once, names_a_timer, seconds_of

_A_FEW = 5


def periods_behind(call: Site[cst.Call], sleep: Sleep) -> Iterator[Timer]:
    """The product's own timers. One that the sleep outlasts counts if the test is aimed at it."""
    slept = sleep.seconds or 0
    for name, seconds in _defaults_of(call, slept):
        if seconds >= slept > 0:
            yield Timer(seconds)
        elif not fires_once(name) and _is_aimed_at(seconds, sleep):
            yield Timer(seconds, is_tested=True)
    callee = callee_of(call).scope
    looping = (it for it in callee.mentioning("sleep") if _repeats(it)) if callee else ()
    for pause in (it for line in looping for it in sleeps_in(line)):
        if pause.seconds and pause.seconds < slept and _is_aimed_at(pause.seconds, sleep):
            yield Timer(pause.seconds, is_tested=True)


def _repeats(line: Statement) -> bool:
    loop = flow.enclosing_loop(line)
    return bool(loop and loop.keyword == "while") and line.scope.name not in vocabulary.TIDYING


def _is_aimed_at(period: float, sleep: Sleep) -> bool:
    """The sleep lasts a few of its ticks, or about as many as a later assertion counts."""
    if not period or not sleep.seconds:
        return False
    ticks = sleep.seconds / period
    sides = (it for claim in claims_among(flow.after(sleep.call.statement)) for it in claim.sides)
    counts = (it for it in map(constant, sides) if isinstance(it, int))
    return ticks <= _A_FEW or any(abs(it - ticks) <= ticks / 2 for it in counts)


def _defaults_of(call: Site[cst.Call], slept: float) -> Iterator[tuple[str, float]]:
    """The timers that a constructor sets unless told otherwise, or if it ignores the tested one."""
    cls = callee_of(call).scope
    if cls is None or not cls.is_class:
        return
    init = member(value_of(call), "__init__").function
    for line in [init.header] if init and init.header else cls.statements:
        fields = [(it.name, it.default) for it in line.tree.find(cst.Param) if init]
        fields += [(it.target, it.value) for it in line.tree.find(cst.AnnAssign)]
        for name, default in ((last_name(target), value) for target, value in fields):
            if default is None or not names_a_timer(name):
                continue
            given = argument(call, None, name)
            if given is None or any(0 < it < slept for it in seconds_of(given, name)):
                yield from ((name, it) for it in seconds_of(Site(default, line), name))
