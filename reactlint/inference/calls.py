"""Infers the result of a call."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.inference import annotations as types
from reactlint.inference import (
    imports,
    infer,
    libraries,
    members,
    mocks,
    naming,
    overloads,
    parameters,
    pipelines,
    results,
)
from reactlint.inference.values import PLAIN, UNKNOWN, Kind, Lazy, Value, first_known, merge
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, argument

_SPECIAL = (
    "aiofiles.open", "builtins.super", "builtins.type", "functools.partial", "pytest.importorskip",
    "typing.cast",
)  # fmt: skip
_WRAPPERS = {
    "coroutine": Kind.COROUTINE,
    "awaitable": Kind.COROUTINE,
    "future": Kind.FUTURE,
    "task": Kind.TASK,
    "dual": Kind.DUAL,
    "context": Kind.CONTEXT,
    "collection": Kind.COLLECTION,
}


def result_of_call(callee: Value, call: Site[cst.Call] | None) -> Value:
    """Return the result of calling a value. `call` is None if the arguments are unknown."""
    if call and (piped := pipelines.result_of_call(callee, call)):
        return piped.reached(call, callee, "()")
    result = _result(callee, call)
    # A value that was created in the function's body keeps its trail from there.
    if result.base or (result.site and result.is_known):
        return result
    return result.reached(call, callee, "()")


def result_of_any_call(callee: Value) -> Value | None:
    """Return what a call gives whatever its arguments are, or None if they may decide it."""
    if callee.step == "pipe" or callee.name in pipelines.PIPE_FUNCTIONS:
        return None
    if callee.kind in (Kind.UNKNOWN, Kind.MOCK):
        return UNKNOWN
    result = results.usual_result(callee) if callee.kind is Kind.FUNCTION else _result(callee, None)
    if pipelines.is_operator(callee) or pipelines.is_operator(result):
        return None
    is_opaque = callee.kind is Kind.EXTERNAL and not libraries.result_of(callee.name)
    return result if result.is_known or (is_opaque and callee.name != "typing.cast") else None


def call_method(owner: Value, name: str) -> Value:
    """Return the result of calling a method with unknown arguments."""
    method = members.member(owner, name)
    is_known = method.kind is Kind.FUNCTION or libraries.result_of(method.name)
    return result_of_call(method, None) if is_known else UNKNOWN


def _result(callee: Value, call: Site[cst.Call] | None) -> Value:
    match callee.kind:
        case Kind.FUNCTION:
            return results.result_of(callee, call)
        case Kind.EXTERNAL:
            return _library_result(callee, call)
        case Kind.CLASS if members.defines(callee, "__new__") and callee.scope:
            return _result_of_new(callee)
        case Kind.CLASS:
            return Value(Kind.INSTANCE, callee.name, callee.scope, items=callee.items)
        case Kind.CALLABLE:
            return callee.within()
        case Kind.INSTANCE:
            method = members.member(callee, "__call__", call)
            is_known = method.kind is Kind.FUNCTION or libraries.result_of(method.name)
            return _result(method, call) if is_known else UNKNOWN
        case Kind.UNION:
            return merge(result_of_call(item(), call) for item in callee.items)
        case Kind.MOCK | Kind.ASYNC_MOCK:
            return mocks.result_of_call(callee, call)
        case Kind.UNKNOWN if callee.step == "run_until_complete" and call:
            return described(["awaited"], callee, call)
    return UNKNOWN


def _result_of_new(cls: Value) -> Value:
    """Return the instance that a class's own `__new__` makes, which may be of another class."""
    allocator = members.member(cls, "__new__").scope
    declared = overloads.declared_result(allocator) if allocator else UNKNOWN
    given = results.returned(allocator, None) if allocator else ()
    callees = (naming.callee_of(call) for site in given for call in site.find(cst.Call))
    if any(
        callee.kind is Kind.CLASS and not members.is_instance(callee, cls.name)
        for callee in callees
    ):
        return declared if declared.name != cls.name else UNKNOWN
    is_other = declared.kind is Kind.INSTANCE and not members.is_instance(cls, declared.name)
    return (
        declared
        if is_other or declared.kind is Kind.COLLECTION
        else Value(Kind.INSTANCE, cls.name, cls.scope)
    )


def _library_result(callee: Value, call: Site[cst.Call] | None) -> Value:
    name = callee.name
    if call and (special := _special_result(name, call) or mocks.created(callee, call)):
        return special
    if description := libraries.result_of(name):
        return described(description.split(), callee, call)
    if name.startswith("builtins."):
        return PLAIN
    if libraries.is_class_name(name):
        return Value(Kind.INSTANCE, name, items=callee.items)
    return UNKNOWN


def _special_result(name: str, call: Site[cst.Call]) -> Value | None:
    """Return the result of a library function that a table cannot describe, such as `cast`."""
    if name not in _SPECIAL:
        return None
    first, second = argument(call, 0), argument(call, 1)
    if name == "aiofiles.open":
        return _opened_by_aiofiles(call)
    if name == "pytest.importorskip" and isinstance(module := naming.constant(first), str):
        return imports.import_module(call.module, module)
    if name == "typing.cast" and first and second:
        declared = types.specialise(types.promised(first), None)
        # A test casts its double to what it stands in for.
        is_a_double = call.module.project.is_test_code(call.module.path) and _is_made_by_tests(
            second
        )
        if declared.kind is Kind.INSTANCE and not is_a_double:
            return declared
        return first_known(infer.later(second), lambda: declared)
    if name == "builtins.type" and first and not second:
        return members.class_of(infer.value_of(first))
    if name == "functools.partial" and first:
        function = infer.value_of(first)
        scope = function.scope if function.kind is Kind.FUNCTION else None
        return Value(Kind.CALLABLE, function.name, scope, Lazy(_result, function, None))
    if name == "builtins.super" and call.scope.parent and call.scope.parent.is_class:
        return Value(Kind.SUPER, scope=call.scope.parent, inner=Lazy(_value_of_self, call))
    return UNKNOWN


def _opened_by_aiofiles(call: Site[cst.Call]) -> Value | None:
    """Return a binary file unless the mode is known to be text, which the table describes.

    Every async method of a binary file is also async on a text file that has it.
    """
    given = argument(call, 1, "mode")
    mode = naming.constant(given) if given else "r"
    if isinstance(mode, str) and "b" not in mode and not any(arg.star for arg in call.node.args):
        return None
    binary_file = "aiofiles.threadpool.binary.AsyncBufferedIOBase"
    return described(["awaitable", binary_file], naming.callee_of(call), call)


def _is_made_by_tests(site: Site[Any]) -> bool:
    value = infer.value_of(site)
    cls = value.scope if value.kind is Kind.INSTANCE else None
    return value.kind is Kind.MOCK or bool(cls and cls.module.project.is_test_code(cls.module.path))


def _value_of_self(call: Site[Any]) -> Value:
    names = signature(call.scope).positional or [""]
    return parameters.value_of_parameter(call.scope, names[0], call.frame) or UNKNOWN


def described(words: list[str], callee: Value, call: Site[cst.Call] | None) -> Value:
    """Return the value that a table describes."""
    word, *rest = words
    if word in _WRAPPERS:
        kind = _WRAPPERS[word]
        name = "asyncio.Task" if kind is Kind.TASK else callee.name
        return Value(kind, name, inner=Lazy(described, rest, callee, call))
    if "." in word:
        return Value(Kind.INSTANCE, word)
    if word == "plain":
        return PLAIN
    if word == "self" and callee.base:
        return Value(Kind.INSTANCE, callee.base.name, callee.base.scope)
    first = argument(call, 0) if call and word != "unknown" else None
    if first is None:
        return UNKNOWN
    given = infer.value_of(first)
    if word == "awaited":
        return infer.awaited(given)
    if word == "entered":
        return infer.entered(given)
    return infer.element(given) if word == "element" else given
