"""What a function's parameters hold."""

from __future__ import annotations

import libcst as cst

from reactlint.semantics import annotations as types
from reactlint.semantics import fixtures, functions, infer
from reactlint.semantics.values import PLAIN, UNKNOWN, Frame, Kind, Value, already, first_known
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope


def listed(parameters: cst.Parameters) -> list[cst.Param]:
    starred = [it for it in (parameters.star_arg, parameters.star_kwarg) if type(it) is cst.Param]
    return [*parameters.posonly_params, *parameters.params, *parameters.kwonly_params, *starred]


def _signature(function: Scope) -> cst.Parameters:
    node = function.header.tree.root if function.header else None
    return node.params if isinstance(node, cst.FunctionDef) else cst.Parameters()


def parameter_names(function: Scope) -> list[str]:
    return [parameter.name.value for parameter in listed(_signature(function))]


def positional_names(function: Scope) -> list[str]:
    signature = _signature(function)
    return [it.name.value for it in (*signature.posonly_params, *signature.params)]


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
    header = frame.scope.header
    for parameter in listed(_signature(frame.scope)):
        name = parameter.name.value
        if parameter.star == "**":
            frame.arguments[name] = already(Value(Kind.COLLECTION, "keywords", site=call))
        elif parameter.default and header and not is_spread:
            default = infer.later(Site(parameter.default, header, frame.outer))
            frame.arguments.setdefault(name, default)


def value_of_parameter(function: Scope, name: str, frame: Frame | None) -> Value | None:
    header = function.header
    if header is None or name not in header.code:
        return None
    memo = function.module.project.memo
    on_cycle: Value | None = UNKNOWN
    if frame and frame.scope is function and name in frame.arguments:
        return memo.recall(frame.memo, name, on_cycle, _passed, function, name, frame)
    return memo.recall(function.memo, name, on_cycle, _assumed, function, name)


def _passed(function: Scope, name: str, frame: Frame) -> Value | None:
    if name not in parameter_names(function):
        return None
    given = frame.arguments[name]()
    if given.is_known:
        return given
    assumed = value_of_parameter(function, name, None)
    return assumed if assumed and assumed.is_known else given


def _assumed(function: Scope, name: str) -> Value | None:
    """With no call in sight: the receiver, a fixture, or what the annotation says."""
    parameters = listed(_signature(function))
    parameter = next((it for it in parameters if it.name.value == name), None)
    if parameter is None or function.header is None:
        return None
    if parameter.star:
        return PLAIN
    cls, decorators = function.parent, functions.decorator_names(function)
    if parameter is parameters[0] and cls and cls.is_class and "staticmethod" not in decorators:
        is_class = "classmethod" in decorators or name == "cls"
        return Value(Kind.CLASS if is_class else Kind.INSTANCE, functions.full_name(cls), cls)
    annotation = parameter.annotation
    declared = types.later(Site(annotation.annotation, function.header)) if annotation else None
    value = first_known(
        lambda: UNKNOWN if parameter.default else fixtures.supplied(function, name),
        lambda: types.specialise(declared(), None) if declared else UNKNOWN,
    )
    if value.base or (value.is_known and value.site):
        return value
    # Something to tell it by: parameters of one name have one origin.
    root = Value(name=f"<parameter {name}>")
    return value.reached(None, root, "") if value.kind not in (Kind.UNKNOWN, Kind.NONE) else root
