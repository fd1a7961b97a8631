"""Trace the attributes and calls that lead from a client to an expression.

The route is the same whether or not the client's source can be read.
"""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import Site, Value, limits, query, value_of

from ._stores import is_client_source

_RETURN_THEIR_RECEIVER = ("__enter__", "__aenter__", "__await__")


class Link(NamedTuple):
    """One attribute, call (`()`) or item (`[]`), and the value that it gives."""

    step: str
    value: Value
    site: Site[Any] | None


@query(on_cycle=[])
def route_to(expression: Site[Any]) -> list[Link]:
    """Return the steps that lead to a value, last first, without those in a client's source."""
    links: list[Link] = []
    value: Value | None = value_of(expression)
    spelt: Site[Any] | None = expression
    while value and not limits.TRAIL.is_passed_by(len(links) + 1):
        site, step, base = value.site, value.step, value.base
        if site and is_client_source(site.module):
            site = _entering_call(site) or (spelt and spelt.without_await)
            step, operand = _last_step(site)
            base = value_of(operand) if operand else None
        links.append(Link(step, value, site))
        value, spelt = base, _last_step(site)[1]
    return links


def _entering_call(site: Site[Any] | None) -> Site[Any] | None:
    """Return the call by which a client's source was entered, or None if by a constructor."""
    while site and is_client_source(site.module):
        frame = site.frame
        if frame and frame.scope.name in _RETURN_THEIR_RECEIVER and "self" in frame.arguments:
            site = frame.arguments["self"]().site
        else:
            site = frame.call if frame and frame.scope.name != "__init__" else None
    return site


def _last_step(site: Site[Any] | None) -> tuple[str, Site[Any] | None]:
    """Return the outermost attribute, call or item of an expression, and its operand."""
    match site.node if site else None:
        case cst.Attribute(value=operand, attr=name) if site:
            return name.value, site.at(operand)
        case cst.Call(func=operand) if site:
            return "()", site.at(operand)
        case cst.Subscript(value=operand) if site:
            return "[]", site.at(operand)
    return "", None
