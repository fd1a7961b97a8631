"""Calls whose names say that they wait for a store."""

import libcst as cst

from reactlint.api import Site, arguments, last_name, stream_check, vocabulary


def is_named_as_a_wait(call: Site[cst.Call]) -> bool:
    """By its own name or a keyword's: `wait_until_indexed()`, `load(refresh=True)`."""
    name = last_name(call.node)
    if name in ("wait_for", "wait") and any(type(it.node) is cst.Call for it in arguments(call)):
        return False  # A deadline around another call.
    if any(stream_check(it) for it in call.at(call.node.func).find(cst.Call)):
        return False
    names = (name, *(last_name(arg.keyword) for arg in call.node.args))
    return any(it in vocabulary.BARRIER for it in names)
