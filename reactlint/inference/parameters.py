"""What a function's parameters hold."""

from __future__ import annotations

from collections.abc import Callable

from reactlint.inference import annotations as types
from reactlint.inference import decorators, fixtures, functions, infer
from reactlint.inference.values import PLAIN, UNKNOWN, Frame, Kind, Value, already, first_known
from reactlint.syntax.signature import Parameter, signature
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope


def parameter_names(function: Scope) -> list[str]:
    return list(signature(function).parameters)


def positional_names(function: Scope) -> list[str]:
    return [it.name for it in signature(function).parameters.values() if it.is_positional]


def pass_arguments(frame: Frame, receiver: Value | None) -> None:
    free = positional_names(frame.scope)
    if receiver and free:
        frame.arguments[free.pop(0)] = already(receiver)
    call = frame.call
    if call is None:
        return
    is_spread = False
    for index, arg in enumerate(call.node.args):
        is_spread = is_spread or bool(arg.star)
        if arg.keyword:
            frame.arguments[arg.keyword.value] = infer.later(call.at(arg.value))
        elif not is_spread and index < len(free):
            frame.arguments[free[index]] = infer.later(call.at(arg.value))
    for name, parameter in signature(frame.scope).parameters.items():
        if parameter.star == "**":
            frame.arguments[name] = already(Value(Kind.COLLECTION, "keywords", site=call))
        elif not (is_spread or parameter.star or name in frame.arguments):
            frame.arguments[name] = _default(parameter, frame.outer)


def _default(parameter: Parameter, frame: Frame | None) -> Callable[[], Value]:
    def value() -> Value:
        site = parameter.default
        return infer.value_of(Site(site.node, site.statement, frame)) if site else UNKNOWN

    return value


def value_of_parameter(function: Scope, name: str, frame: Frame | None) -> Value | None:
    if name not in signature(function).parameters:
        return None
    memo = function.module.project.memo
    if frame and frame.scope is function and name in frame.arguments:
        return memo.recall(frame.memo, name, UNKNOWN, _passed, function, name, frame)
    return memo.recall(function.memo, name, UNKNOWN, _assumed, function, name)


def _passed(function: Scope, name: str, frame: Frame) -> Value:
    given = frame.arguments[name]()
    if given.is_known:
        return given
    assumed = value_of_parameter(function, name, None)
    return assumed if assumed and assumed.is_known else given


def _assumed(function: Scope, name: str) -> Value:
    """With no call in sight: the receiver, a fixture, or what the annotation says."""
    parameters = signature(function).parameters
    parameter, cls = parameters[name], function.parent
    if parameter.star:
        return PLAIN
    if cls and cls.is_class and name == next(iter(parameters)):
        applied = decorators.decorator_names(function)
        if "staticmethod" not in applied:
            is_class = "classmethod" in applied or name == "cls"
            return Value(Kind.CLASS if is_class else Kind.INSTANCE, functions.full_name(cls), cls)

    def declared() -> Value:
        annotation = parameter.annotation
        return types.specialise(types.promised(annotation), None) if annotation else UNKNOWN

    value = first_known(
        lambda: UNKNOWN if parameter.has_default else fixtures.supplied(function, name), declared
    )
    if value.base or (value.is_known and value.site):
        return value
    # Something to tell it by: parameters of one name have one origin.
    root = Value(name=f"<parameter {name}>")
    return value.reached(None, root, "") if value.kind not in (Kind.UNKNOWN, Kind.NONE) else root
