"""Decides whether a call may raise at once, before anything awaits its result.

If it may, `with pytest.raises(...): kitchen.order("pie")` needs no `await`.
"""

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.handlers import expected_errors, handlers_around
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, libraries, member, value_of
from reactlint.inference.decorators import is_understood
from reactlint.inference.marks import decorators_of
from reactlint.inference.parameters import can_bind
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, calls_in, receiver
from reactlint.syntax.tree import Scope

_TYPE_ERROR_AND_BASES = ("TypeError", "Exception", "BaseException")
_NONE = frozenset[str]()
_UNKNOWN_ERROR = frozenset([""])
_DEEPEST_HELPER = 4


def may_raise_expected_error(call: Site[cst.Call]) -> bool:
    """Return True if the test expects an error that the call may raise with no `await`."""
    is_nested = call.scope.parent is not None and call.scope.parent.is_function
    places = [call.statement, *(flow.callers(call.scope) if is_nested else ())]
    expected = {name for place in places for name in expected_errors(place)}
    caught = {name for handler in handlers_around(call.statement) for name in handler.caught}
    callee = callee_of(call)
    # Even an `async def` binds its arguments at once.
    expects_a_type_error = not expected.isdisjoint(_TYPE_ERROR_AND_BASES)
    if (expects_a_type_error or (callee.function and "TypeError" in caught)) and not can_bind(call):
        return True
    if "AttributeError" in expected and receiver(call):
        header = callee.function.header if callee.function else None
        if header is None or any(header.ancestors()):
            return True  # The method may not exist in this version.
    if not expected or not (callee.function or value_of(call).is_known):
        return False
    errors = _errors_of(callee, 1)
    if all(name in vocabulary.IO_ERROR for name in expected):
        # I/O happens only once the result is awaited, so only an explicit `raise` can be earlier.
        return any(name in vocabulary.IO_ERROR for name in errors)
    return bool(errors)


def _errors_of(callee: Value, depth: int) -> frozenset[str]:
    """Return the names of the errors that a call may raise while it makes its awaitable."""
    if callee.kind is Kind.UNION:
        return _NONE.union(*(_errors_of(option(), depth) for option in callee.items))
    if callee.kind is Kind.CLASS:
        callee = member(callee, "__init__")
    elif callee.kind is Kind.INSTANCE:
        callee = member(callee, "__call__")
    elif callee.kind is Kind.CALLABLE and callee.actual:
        callee = callee.actual()
    function = callee.function
    if function is None:
        return _NONE if _only_makes_a_coroutine(callee) else _UNKNOWN_ERROR
    eager = _sync_wrappers_of(function) + ([] if function.is_async else [function])
    return _NONE.union(*(_errors_in_body(body, depth) for body in eager))


def _only_makes_a_coroutine(callee: Value) -> bool:
    """Return True for an `AsyncMock`, a library's `async def`, or a step of an async generator."""
    if callee.kind is Kind.EXTERNAL:
        return callee.name == "builtins.anext" or libraries.is_coroutine_function(callee.name)
    is_a_step = callee.base is not None and callee.base.kind is Kind.GENERATOR
    return is_a_step or callee.kind is Kind.ASYNC_MOCK


@query(on_cycle=_UNKNOWN_ERROR)
def _errors_in_body(function: Scope, depth: int) -> frozenset[str]:
    calls = [call for statement in function.statements for call in calls_in(statement)]
    is_abstract = all(statement.does_nothing for statement in function.statements)
    errors = set(_UNKNOWN_ERROR if is_abstract else _NONE)
    for statement in function.statements:
        if statement.keyword in ("raise", "assert"):
            errors.add(last_name(getattr(statement.node, "exc", None)))
    for call in calls:
        if depth >= _DEEPEST_HELPER:
            errors |= _UNKNOWN_ERROR
        elif not _calls_the_decorated_function(call):
            errors |= _errors_of(callee_of(call), depth + 1)
    return frozenset(errors)


def _calls_the_decorated_function(call: Site[cst.Call]) -> bool:
    decorator = call.scope.parent
    return decorator is not None and call.at(call.node.func).path in signature(decorator).parameters


def _sync_wrappers_of(function: Scope) -> list[Scope]:
    """Return the plain functions that a function's decorators put around it."""
    wrappers = []
    for mark in decorators_of(function):
        if mark.value.function and not is_understood(mark):
            inner = _innermost_functions(mark.value.function)
            # A decorator that has both kinds of wrapper keeps the sync one for sync functions.
            if not any(wrapper.is_async for wrapper in inner):
                wrappers += inner
    return wrappers


def _innermost_functions(outer: Scope) -> list[Scope]:
    inner = [statement.defines for statement in outer.statements if statement.defines]
    return [found for function in inner for found in _innermost_functions(function) or [function]]
