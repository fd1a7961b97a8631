"""Recognises objects that do nothing until they are awaited, as a coroutine does."""

from typing import Any

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.helpers import is_test_support
from reactlint.inference import Kind, Value, callee_of, member, value_of
from reactlint.inference.members import defines
from reactlint.inference.results import returned, starts_a_task
from reactlint.syntax.site import Site, receiver
from reactlint.syntax.tree import Scope


def holds_a_coroutine(wrapper: Value) -> bool:
    """Return True if awaiting an object awaits a coroutine that it was given and did not start."""
    await_method = _await_method_of(wrapper)
    if await_method is None:
        return False
    instance = wrapper.actual() if wrapper.actual else wrapper
    attributes = _attributes_used(await_method)
    methods = filter(None, (member(instance, name).function for name in attributes))
    attributes = attributes.union(*map(_attributes_used, methods))
    return any(member(instance, name).kind is Kind.COROUTINE for name in attributes)


def builds_a_query(call: Site[cst.Call]) -> bool:
    """Return True if a method makes a new object that `await` runs, like `Book.delete()`."""
    if not call.scope.is_async or not receiver(call) or not _is_a_query(value_of(call)):
        return False
    root: Site[Any] | None = call
    while root and type(root.node) is cst.Call:
        root = receiver(root)
    if root and _is_a_query(value_of(root)):
        return False  # It may change a stored query in place.
    function = callee_of(call).function
    if function is None or starts_a_task(function) or is_test_support(function, call.module):
        return False
    results = [flow.source_of(result) for result in returned(function, None)]
    return bool(results) and all(
        type(result.node) is cst.Call and callee_of(result).scope for result in results
    )


def _is_a_query(value: Value) -> bool:
    """Return True if awaiting a value runs an async method, rather than joins running work."""
    if value.kind is Kind.UNION:
        return all(_is_a_query(item()) for item in value.items)
    await_method = _await_method_of(value)
    if await_method is None or defines(value, "__aenter__"):
        return False
    methods = filter(
        None, (member(value, name).function for name in _attributes_used(await_method))
    )
    return any(method.is_async and method.name not in vocabulary.JOINING for method in methods)


def _await_method_of(value: Value) -> Scope | None:
    """Return the object's `__await__`, unless its constructor has already started the work."""
    if value.kind is not Kind.INSTANCE or value.optional or not defines(value, "__await__"):
        return None
    constructor = member(value, "__init__").function
    if constructor and starts_a_task(constructor):
        return None
    return member(value, "__await__").function


def _attributes_used(method: Scope) -> set[str]:
    """Return the attributes of `self` that a method and its inner functions read."""
    names: set[str] = set()
    for statement in method.statements:
        inner = statement.defines.statements if statement.defines else ()
        names.update(statement.reads, *(step.reads for step in inner))
    return {name.removeprefix("self.") for name in names if name.startswith("self.")}
