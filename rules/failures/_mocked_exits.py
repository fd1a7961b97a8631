"""Find a context manager whose exit is a plain mock, whose true result swallows errors."""

from typing import Any

import libcst as cst

from reactlint.api import Kind, Site, argument, binders_of, constant, flow, member, value_of

EXITS = ("__exit__", "__aexit__")


def swallowing_exit(context: Site[Any]) -> Site[Any] | None:
    """Return the mock that is the exit of a `with` item, if its result is true."""
    name = EXITS[context.statement.is_async]
    if name not in context.module.words:
        return None
    mock = _assigned_method(context, name) or member(value_of(context), name).site
    if mock is None or type(mock.node) is not cst.Call:
        return None
    if value_of(mock).kind not in (Kind.MOCK, Kind.ASYNC_MOCK):
        return None
    if result := argument(mock, None, "return_value"):
        return mock if constant(result) is True else None
    settings = (f"{mock.stored_as}.return_value", f"{mock.stored_as}.side_effect")
    is_set_later = any(binders_of(mock.scope, setting) for setting in settings)
    return None if mock.node.args or is_set_later else mock


def _assigned_method(context: Site[Any], name: str) -> Site[Any] | None:
    """Return the value that the test assigns to the context manager's method, or None.

    For `with pool.get():`, the test assigns to a method of `pool.get.return_value`.
    """
    is_call = type(context.node) is cst.Call
    owner = f"{context.at(context.node.func).path}.return_value" if is_call else context.path
    definitions = flow.definitions_reaching(f"{owner}.{name}", context.statement)
    return flow.assigned_value(definitions[-1], f"{owner}.{name}") if definitions else None
