"""Find the work that a `gather` or a `wait` is given."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Check,
    Scope,
    Site,
    Statement,
    callbacks,
    can_fail,
    effects,
    flow,
    helper_behind,
    is_shared,
    last_name,
)


class Join(NamedTuple):
    call: Site[cst.Call]
    handles: frozenset[str]
    """The variables that hold the tasks, alone or in a collection."""
    makers: list[Statement]
    """The statements that make the tasks, latest first, beginning with the call's own."""

    @property
    def lost_check(self) -> Check | None:
        """Return the first assertion in the work that leaves no record for the test to check."""
        for function, mention in self._functions():
            checks = callbacks.escaping_checks(function, mention)
            afterwards = list(flow.after(checks[-1].statement)) if checks else []
            if checks and not callbacks.is_confirmed(afterwards, self.call.statement):
                return checks[0]
        return None

    @property
    def is_the_step_itself(self) -> bool:
        """Return True if the test starts the work and waits for it, with nothing in between."""
        given = (self.call.at(arg.value) for arg in self.call.node.args if not arg.keyword)
        if all(map(_belongs_to_the_product, given)):
            return False
        start = self.makers[-1].index
        earlier = (step for step in flow.before(self.call.statement) if step.index > start)
        between = (statement for statement in earlier if statement not in self.makers)
        return not any(
            effects.may_wait(statement) or can_fail([statement]) for statement in between
        )

    def _functions(self) -> Iterator[tuple[Scope, Site[Any]]]:
        """Yield the test's own functions that the tasks run, each with its mention."""
        for maker in self.makers:
            for name in (*Site.of(maker).find(cst.Name), *Site.of(maker).find(cst.Attribute)):
                function = helper_behind(name) if name.path in maker.reads else None
                parent = function.parent if function else None
                if function and parent and (is_shared(function) or parent.is_function):
                    yield function, name


def join_at(call: Site[cst.Call]) -> Join:
    """Return the work of a call, traced back through the variables and lists that hold it."""
    handles, makers = _variables_listed_in(call), [call.statement]
    for statement in flow.before(call.statement):
        if not statement.defines and not handles.isdisjoint(effects.recorded_in(statement)):
            makers.append(statement)
            handles |= _variables_listed_in(flow.step_of(statement) or Site.of(statement))
    return Join(call, handles, makers)


def _variables_listed_in(site: Site[Any]) -> frozenset[str]:
    """Return the variables that a call is given by position, and those in a list or a tuple."""
    given = [site.at(arg.value) for arg in getattr(site.node, "args", ()) if not arg.keyword]
    items = [site.at(element.node.value) for element in site.find(cst.Element)]
    return frozenset(item.path for item in (*given, *items) if item.path)


def _belongs_to_the_product(tasks: Site[Any]) -> bool:
    """Return True for background tasks that the test only drains, such as `press.tasks`."""
    source = flow.source_of(tasks)
    if isinstance(source.node, cst.ListComp | cst.SetComp) and type(source.node.elt) is cst.Name:
        source = source.at(source.node.for_in.iter)
    return type(source.node) is cst.Attribute or last_name(source.node) == "all_tasks"
