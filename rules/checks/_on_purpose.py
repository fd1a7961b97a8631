"""Calls that a test leaves un-awaited on purpose."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Scope,
    Site,
    Statement,
    arguments,
    callee_of,
    calls_in,
    can_bind,
    claims_among,
    class_names,
    constant,
    expected_errors,
    flow,
    handlers_around,
    is_test,
    last_name,
    marks_of,
    receiver,
    references,
    value_of,
)

_WARNING_FILTERS = (
    "warns",
    "assertWarns",
    "assertWarnsRegex",
    "filterwarnings",
    "simplefilter",
    "catch_warnings",
)
# How a library refuses a call before any work is under way.
_REFUSALS = ("AssertionError", "Exception", "KeyError", "RuntimeError", "TypeError", "ValueError")
_COVER_A_TYPE_ERROR = ("TypeError", "Exception", "BaseException")
_ITS_CATEGORIES = ("builtins.RuntimeWarning", "builtins.Warning")


def is_dropped_on_purpose(call: Site[cst.Call]) -> bool:
    """To see Python's warning, to show that nothing is awaited, or because the call must raise."""
    return (
        _is_a_test_run_by_hand(call)
        or _must_raise_at_once(call)
        or _expects_the_warning(call)
        or _is_proved_unawaited(call)
    )


def _is_a_test_run_by_hand(call: Site[cst.Call]) -> bool:
    """As under `if __name__ == "__main__"`. pytest still runs that test itself."""
    function = callee_of(call).function
    if function is None or not is_test(function) or is_test(call.scope):
        return False
    callers = references(call.scope) if call.scope.is_function else []
    return not any(caller.scope.is_function for caller in callers)


def _must_raise_at_once(call: Site[cst.Call]) -> bool:
    """An `async def` runs nothing until it is awaited, except for binding its arguments."""
    is_nested = call.scope.parent is not None and call.scope.parent.is_function
    places = (call, *(references(call.scope) if is_nested else ()))
    expected = {name for place in places for name in expected_errors(place.statement)}
    value, callee = value_of(call), callee_of(call)
    caught = (name for handler in handlers_around(call.statement) for name in handler.caught)
    if "TypeError" in caught and callee.function and not can_bind(call):
        return True
    header = callee.function.header if callee.function else None
    is_surely_there = header is not None and header.is_async and not any(header.ancestors())
    if "AttributeError" in expected and receiver(call) and not is_surely_there:
        return True  # Looking the method up may be what fails.
    if not expected or not value.is_known:
        return False
    is_a_variable = type(call.node.func) is cst.Name and not (callee.lambda_ or callee.function)
    if is_a_variable and callee.kind is Kind.CALLABLE:
        return True  # An annotation does not say whether a plain function is behind it.
    function = callee.function
    if function and not function.is_async and value.kind is not Kind.FUTURE:
        return "TypeError" in expected or any(_may_raise(it, expected) for it in _eager(function))
    if function and any(_may_raise(it, expected) for it in _in_sync_wrappers(function)):
        return True
    if value.kind is Kind.FUTURE:
        return function is not None or not expected.isdisjoint(_REFUSALS)
    return not expected.isdisjoint(_COVER_A_TYPE_ERROR) and not can_bind(call)


def _eager(function: Scope) -> list[Statement]:
    """Its statements, and those of the plain functions that it calls as steps of their own."""
    steps = filter(None, map(flow.step_of, function.statements))
    helpers = (it for step in steps if (it := callee_of(step).function) and not it.is_async)
    return [line for scope in (function, *helpers) for line in scope.statements]


def _in_sync_wrappers(function: Scope) -> list[Statement]:
    decorators = filter(None, (mark.value.function for mark in marks_of(function)))
    lines = (it for one in decorators for it in one.mentioning("raise") if it.scope is not one)
    return [it for it in lines if not it.scope.is_async]


def _may_raise(line: Statement, expected: set[str]) -> bool:
    if line.keyword != "raise":
        return False
    error = value_of(Site(line.node.exc, line)) if line.node.exc else None
    kind = error.base if error and error.step == "()" and error.base else error
    if kind is None or not (kind.scope or kind.name.startswith("builtins.")):
        return True  # Its ancestors are out of sight.
    names = (it.rpartition(".")[2] for it in class_names(kind))
    return not expected.isdisjoint([*names, *_REFUSALS])


def _expects_the_warning(call: Site[cst.Call]) -> bool:
    test = call.scope
    lines = [line for word in _WARNING_FILTERS for line in test.mentioning(word)]
    filters = [
        it for line in lines for it in calls_in(line) if last_name(it.node) in _WARNING_FILTERS
    ]
    filters += filter(
        None, (mark.call for mark in marks_of(test) if "filterwarnings" in mark.names)
    )
    if not (filters or "recwarn" in test.module.words):
        return False
    compared = (side for claim in claims_among(flow.after(call.statement)) for side in claim.sides)
    return any(map(_quotes_it, (*filters, *compared))) or any(map(_takes_its_category, filters))


def _quotes_it(site: Site[Any]) -> bool:
    return any("never awaited" in str(constant(it)) for it in site.find(cst.SimpleString))


def _takes_its_category(warning_filter: Site[cst.Call]) -> bool:
    """With no pattern for the message, which would be that of another warning."""
    given = arguments(warning_filter)
    texts = [text for it in given if isinstance(text := constant(it), str)]
    if texts not in ([], ["ignore"], ["ignore::RuntimeWarning"]):
        return False
    categories = {value_of(it).name for it in given if value_of(it).kind is Kind.EXTERNAL}
    return not categories.isdisjoint(_ITS_CATEGORIES) if categories else bool(texts)


def _is_proved_unawaited(call: Site[cst.Call]) -> bool:
    """`mock.assert_not_awaited()` or `mock.await_count == 0` follows."""
    mock = call.at(call.node.func).path
    for claim in (
        claims_among(flow.after(call.statement)) if callee_of(call).kind is Kind.ASYNC_MOCK else ()
    ):
        asked = claim.subject.method_call
        if asked and claim.subject.path == mock and last_name(asked.node) == "assert_not_awaited":
            return True
        if claim.says_nothing_is_there and claim.topic.path == f"{mock}.await_count":
            return True
    return False
