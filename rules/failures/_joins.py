"""The work that a `gather` or a `wait` is given."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Check,
    Scope,
    Site,
    Statement,
    callbacks,
    calls_in,
    flow,
    helper_behind,
    is_shared,
    last_name,
    only_logs,
    receiver,
    value_of,
)

_GROWING = ("append", "add", "extend")


class Join(NamedTuple):
    call: Site[cst.Call]
    handles: frozenset[str]
    """The variables that hold the tasks, alone or in a collection."""
    makers: list[Statement]
    """The statements that make the tasks, latest first, beginning with the call's own."""

    @property
    def functions(self) -> Iterator[tuple[Scope, Site[Any]]]:
        """The test's own functions that the tasks run, each with its mention."""
        for line in self.makers:
            for name in (*Site.of(line).find(cst.Name), *Site.of(line).find(cst.Attribute)):
                function = helper_behind(name) if name.path in line.reads else None
                home = function.parent if function else None
                if function and home and (is_shared(function) or home.is_function):
                    yield function, name

    @property
    def lost_check(self) -> Check | None:
        """An assertion in the work whose failure the test would not notice."""
        for function, mention in self.functions:
            checks = callbacks.escaping_checks(function, mention)
            if checks and not callbacks.is_confirmed(
                list(flow.after(checks[-1].statement)), self.call.statement
            ):
                return checks[0]
        return None

    @property
    def is_the_step_itself(self) -> bool:
        """The test starts the work and waits for it, and does nothing in between."""
        given = (self.call.at(it.value) for it in self.call.node.args if not it.keyword)
        if all(map(_is_others_work, given)):
            return False
        start = self.makers[-1].index
        between = (it for it in flow.before(self.call.statement) if it.index > start)
        return not any(_acts(line) for line in between if line not in self.makers)


def join_at(call: Site[cst.Call]) -> Join:
    handles, makers = _listed_in(call), [call.statement]
    for line in flow.before(call.statement):
        step = flow.step_of(line)
        grown = receiver(step) if step and last_name(step.node) in _GROWING else None
        if not line.defines and not handles.isdisjoint(grown.variables if grown else line.binds):
            makers.append(line)
            handles |= _listed_in(step or Site.of(line))
    return Join(call, handles, makers)


def _listed_in(site: Site[Any]) -> frozenset[str]:
    """The variables that a call is given by position, and those in a list or a tuple."""
    given = [site.at(it.value) for it in getattr(site.node, "args", ()) if not it.keyword]
    items = [site.at(it.node.value) for it in site.find(cst.Element)]
    return frozenset(it.path for it in (*given, *items) if it.path)


def _acts(line: Statement) -> bool:
    return line.awaits or (not line.keyword and not all(map(only_logs, calls_in(line))))


def _is_others_work(tasks: Site[Any]) -> bool:
    """Draining the background tasks that the code under test keeps."""
    made = (value_of(tasks).site if type(tasks.node) is cst.Name else None) or tasks
    if isinstance(made.node, cst.ListComp | cst.SetComp) and type(made.node.elt) is cst.Name:
        made = made.at(made.node.for_in.iter)
    return type(made.node) is cst.Attribute or last_name(made.node) == "all_tasks"
