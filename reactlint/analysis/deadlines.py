"""What ends a wait that would otherwise last for ever."""

from typing import Any

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.references import references
from reactlint.analysis.roles import Role, role_of
from reactlint.base.query import query
from reactlint.inference import called_name, constant
from reactlint.inference.marks import marks_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument
from reactlint.syntax.tree import Scope


def is_deadline(site: Site[Any]) -> bool:
    """`asyncio.timeout(...)`, `fail_after(...)`, `wait_for(...)` and their kin."""
    if type(site.node) is not cst.Call:
        return False
    name = called_name(site).rpartition(".")[2] or last_name(site.node)
    if name == "wait":
        return argument(site, None, "timeout") is not None
    limit = argument(site, 1 if name == "wait_for" else 0, "timeout", "delay")
    is_named_so = name == "wait_for" or name in vocabulary.DEADLINE
    return is_named_so and not (limit and constant(limit) is None)


def has_deadline(site: Site[Any]) -> bool:
    """Its own, one around every call of its function, or pytest-timeout's."""
    around = (*site.ancestors(), *flow.enclosing_contexts(site.statement))
    return any(map(is_deadline, around)) or _runs_under_a_deadline(site.scope)


@query(on_cycle=False)
def _runs_under_a_deadline(function: Scope) -> bool:
    config = function.module.project.layout.pytest
    if config.timeout not in ((), ("0",)) or any(
        it.startswith("--timeout") for it in config.addopts
    ):
        return True
    for mark in marks_of(function):
        if any(name in vocabulary.DEADLINE for name in mark.names) or mark.argument(
            None, "timeout"
        ):
            return True
    callers = [] if role_of(function) in (Role.TEST, Role.SET_UP) else references(function)
    return bool(callers) and all(map(has_deadline, callers))
