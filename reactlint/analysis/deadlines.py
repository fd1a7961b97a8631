"""Finds the deadlines that end a wait which could otherwise last for ever."""

from typing import Any

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.references import references
from reactlint.analysis.roles import Role, role_of
from reactlint.base.query import query
from reactlint.inference import called_name, constant
from reactlint.inference.marks import Mark, marks_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument
from reactlint.syntax.tree import Scope


def is_deadline(site: Site[Any]) -> bool:
    """Return True for a call that sets a time limit, such as `asyncio.timeout` or `wait_for`."""
    if type(site.node) is not cst.Call:
        return False
    name = called_name(site).rpartition(".")[2] or last_name(site.node)
    if name == "wait":
        return argument(site, None, "timeout") is not None
    limit = argument(site, 1 if name == "wait_for" else 0, "timeout", "delay")
    is_switched_off = limit is not None and constant(limit) is None
    return (name == "wait_for" or name in vocabulary.DEADLINE) and not is_switched_off


def has_deadline(site: Site[Any]) -> bool:
    """Return True if a deadline encloses an expression, each call of its function, or the test."""
    enclosing = (*site.ancestors(), *flow.enclosing_contexts(site.statement))
    return any(map(is_deadline, enclosing)) or _runs_under_a_deadline(site.scope)


@query(on_cycle=False)
def _runs_under_a_deadline(function: Scope) -> bool:
    pytest = function.module.project.layout.pytest
    has_timeout_option = any(option.startswith("--timeout") for option in pytest.addopts)
    if has_timeout_option or pytest.timeout not in ((), ("0",)):
        return True
    if any(map(_sets_a_timeout, marks_of(function))):
        return True
    callers = [] if role_of(function) in (Role.TEST, Role.SET_UP) else references(function)
    return bool(callers) and all(map(has_deadline, callers))


def _sets_a_timeout(mark: Mark) -> bool:
    has_deadline_name = any(name in vocabulary.DEADLINE for name in mark.names)
    return has_deadline_name or mark.argument(None, "timeout") is not None
