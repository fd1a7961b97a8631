"""A context manager whose exit is a bare mock. Its result is true, which means "handled"."""

from typing import Any

import libcst as cst

from reactlint.api import Kind, Site, argument, binders_of, constant, flow, member, value_of

EXITS = ("__exit__", "__aexit__")


def swallowing_exit(context: Site[Any]) -> Site[Any] | None:
    """Where the mock is made, for an item of a `with`."""
    name = EXITS[context.statement.is_async]
    if name not in context.module.words:
        return None
    made = _assigned(context, name) or member(value_of(context), name).site
    if made is None or type(made.node) is not cst.Call:
        return None
    if value_of(made).kind not in (Kind.MOCK, Kind.ASYNC_MOCK):
        return None
    if given := argument(made, None, "return_value"):
        return made if constant(given) is True else None
    path = made.stored_as
    is_set_later = path and any(
        binders_of(made.scope, f"{path}.{it}") for it in ("return_value", "side_effect")
    )
    return None if made.node.args or is_set_later else made


def _assigned(context: Site[Any], name: str) -> Site[Any] | None:
    """In the same function, where `pool.acquire()` is spelt `pool.acquire.return_value`."""
    is_call = type(context.node) is cst.Call
    path = f"{context.at(context.node.func).path}.return_value" if is_call else context.path
    binders = binders_of(context.scope, f"{path}.{name}")
    latest = next((line for line in flow.before(context.statement) if line in binders), None)
    return Site(latest.node.value, latest) if latest and type(latest.node) is cst.Assign else None
