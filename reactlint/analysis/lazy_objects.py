"""Objects that do nothing until they are awaited, as a coroutine does."""

from typing import Any

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.analysis.helpers import is_test_support
from reactlint.inference import Kind, Value, callee_of, member, value_of
from reactlint.inference.members import defines
from reactlint.inference.results import returned, sets_work_going
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.site import Site, receiver
from reactlint.syntax.tree import Scope


def holds_a_coroutine(wrapper: Value) -> bool:
    """Awaiting it awaits a coroutine that it was made around, and did not start."""
    waiter = _waiter_of(wrapper)
    if waiter is None:
        return False
    made = wrapper.actual() if wrapper.actual else wrapper
    own = _attributes_used(waiter)
    methods = filter(None, (member(made, name).function for name in own))
    return any(
        member(made, name).kind is Kind.COROUTINE
        for name in own.union(*map(_attributes_used, methods))
    )


def builds_a_query(call: Site[cst.Call]) -> bool:
    """`Book.filter(...).delete()`: a method makes an object whose `await` is what runs it."""
    if not call.scope.is_async or not receiver(call) or not _is_a_query(value_of(call)):
        return False
    root: Site[Any] | None = call
    while root and type(root.node) is cst.Call:
        root = receiver(root)
    if root and _is_a_query(value_of(root)):
        return False  # It may change a stored query in place.
    function = callee_of(call).function
    if function is None or sets_work_going(function) or is_test_support(function, call.module):
        return False
    made = [_as_assigned(it) for it in returned(function, None)]
    return bool(made) and all(type(it.node) is cst.Call and callee_of(it).scope for it in made)


def _as_assigned(result: Site[Any]) -> Site[Any]:
    """The expression behind a local variable that is bound once."""
    binders = binders_of(result.scope, result.path)
    is_plain = len(binders) == 1 and type(binders[0].node) is cst.Assign
    return Site(binders[0].node.value, binders[0]) if is_plain else result


def _is_a_query(value: Value) -> bool:
    if value.kind is Kind.UNION:
        return all(_is_a_query(item()) for item in value.items)
    waiter = _waiter_of(value)
    if waiter is None or defines(value, "__aenter__"):
        return False
    work = (member(value, name).function for name in _attributes_used(waiter))
    return any(it and it.is_async and it.name not in vocabulary.JOINING for it in work)


def _waiter_of(value: Value) -> Scope | None:
    if value.kind is not Kind.INSTANCE or value.optional or not defines(value, "__await__"):
        return None
    constructor = member(value, "__init__").function
    return (
        None
        if constructor and sets_work_going(constructor)
        else member(value, "__await__").function
    )


def _attributes_used(method: Scope) -> set[str]:
    nested = (it for line in method.statements if line.defines for it in line.defines.statements)
    names = (name for line in (*method.statements, *nested) for name in line.reads)
    return {name.removeprefix("self.") for name in names if name.startswith("self.")}
