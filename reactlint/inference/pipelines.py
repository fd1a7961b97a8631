"""Recognises the calls that apply Rx operators, by `pipe`, a method or a direct call."""

from __future__ import annotations

import libcst as cst

from reactlint.inference import infer, libraries, members
from reactlint.inference.values import UNKNOWN, Kind, Value, already
from reactlint.syntax.site import Site, arguments

OBSERVABLE = "reactivex.Observable"
ASYNC_OBSERVABLE = "aioreactive.AsyncObservable"
PIPE_FUNCTIONS = ("reactivex.pipe", "aioreactive.pipe")
_FACTORY_MAKERS = ("reactivex.from_callback", "reactivex.to_async")
_RESULTS = {"reactivex.Operator": OBSERVABLE, "aioreactive.Operator": ASYNC_OBSERVABLE}


def is_observable(value: Value) -> bool:
    return value.kind is Kind.INSTANCE and members.is_instance(value, OBSERVABLE, ASYNC_OBSERVABLE)


def is_operator(value: Value) -> bool:
    return value.kind is Kind.INSTANCE and value.name in _RESULTS


def operator_name(callee: Value) -> str:
    """Return `first` for both `ops.first` and the fluent `source.first`."""
    is_described = callee.kind is Kind.EXTERNAL and libraries.result_of(callee.name) in _RESULTS
    return callee.name.rpartition(".")[2] if is_described else ""


def fluent_method(class_name: str, name: str) -> str:
    """Return the operator that a method of an observable stands for, or an empty string."""
    lineage = libraries.lineage(class_name)
    if OBSERVABLE in lineage or "aioreactive.AsyncRx" in lineage:
        operator = f"reactivex.operators.{name}" if OBSERVABLE in lineage else f"aioreactive.{name}"
        return operator if libraries.result_of(operator) in _RESULTS else ""
    return ""


def is_fluent(callee: Value) -> bool:
    return bool(operator_name(callee)) and bool(callee.base and is_observable(callee.base))


def result_of_call(callee: Value, call: Site[cst.Call]) -> Value | None:
    """Return the result of a call that applies Rx operators, or None for any other call."""
    if callee.step == "pipe" or callee.name in PIPE_FUNCTIONS:
        return _piped(callee, [infer.value_of(given) for given in arguments(call)])
    if callee.kind is Kind.EXTERNAL and callee.name in _FACTORY_MAKERS:
        return Value(Kind.CALLABLE, callee.name, inner=already(Value(Kind.INSTANCE, OBSERVABLE)))
    if is_operator(callee):
        return _after(callee.base or UNKNOWN, _RESULTS[callee.name])
    if callee.kind is Kind.EXTERNAL and callee.base and is_fluent(callee):
        return _after(callee, OBSERVABLE if "reactivex" in callee.name else "aioreactive.AsyncRx")
    return None


def _piped(callee: Value, given: list[Value]) -> Value | None:
    operators = [value for value in given if is_operator(value)]
    if callee.name in PIPE_FUNCTIONS:
        if given and is_operator(given[0]):
            return Value(Kind.INSTANCE, given[0].name)  # RxPY 3 composes with `pipe`.
        source = given[0] if given else UNKNOWN
    else:
        source = callee.base or UNKNOWN
    if operators:
        result = _RESULTS[operators[0].name]
    elif is_observable(source):
        result = OBSERVABLE if members.is_instance(source, OBSERVABLE) else ASYNC_OBSERVABLE
    else:
        return None
    last = given[-1] if given else UNKNOWN
    if last.name == "aioreactive.run" or last.name.endswith("to_async_iterable"):
        return Value(Kind.COROUTINE) if last.name == "aioreactive.run" else UNKNOWN
    return _after(last.base or UNKNOWN, result)


def _after(last_operator: Value, result: str) -> Value:
    """Return the result of a pipeline that ends with this operator."""
    name = operator_name(last_operator)
    if name == "to_future":
        return Value(Kind.TASK, "reactivex.operators.to_future")
    return UNKNOWN if name.startswith("partition") else Value(Kind.INSTANCE, result)
