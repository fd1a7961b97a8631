"""Recognises code that supports both sync and async use, and chooses with a branch."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.inference.branches import Condition, conditions_at, parts_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, arguments


def is_in_sync_branch(site: Site[Any]) -> bool:
    """Return True if a check has established that what an expression uses is not async."""
    return awaitability_check(site) is False


def awaitability_check(site: Site[Any]) -> bool | None:
    """Return the result of a check such as `iscoroutinefunction` that guards an expression.

    The result is None if there is no such check, or if the check is about something else.
    """
    for condition, holds in _conditions_of(site):
        check = flow.source_of(condition)
        is_a_variable = type(check.node) is cst.Name
        if not is_a_variable and last_name(check.node) in vocabulary.AWAITABILITY_CHECK:
            subjects = arguments(check) if type(check.node) is cst.Call else []
            if not subjects or not subjects[0].variables.isdisjoint(site.variables):
                return holds
    return None


def _conditions_of(site: Site[Any]) -> Iterator[Condition]:
    """Yield the conditions of the conditional expressions, and then statements, around a site."""
    inner = site
    for outer in site.ancestors():
        if type(outer.node) is cst.IfExp and inner.node is not outer.node.test:
            yield from parts_of(outer.at(outer.node.test), inner.node is outer.node.body)
        inner = outer
    yield from conditions_at(site.statement)


def are_alternatives(one: Site[Any], other: Site[Any]) -> bool:
    """Return True if a condition that holds for one expression is false for the other."""
    if flow.in_other_branch(one.statement, other.statement):
        return True
    conditions = {(site.shape, holds) for site, holds in _conditions_of(one)}
    return any((site.shape, not holds) in conditions for site, holds in _conditions_of(other))
