"""What a function's parameters hold."""

from __future__ import annotations

from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import fixtures, functions, infer, marks
from reactlint.inference.values import PLAIN, UNKNOWN, Kind, Lazy, Value, already, first_known
from reactlint.syntax.signature import Parameter, signature
from reactlint.syntax.site import Frame, Site
from reactlint.syntax.tree import Scope


def pass_arguments(frame: Frame, receiver: Value | None) -> None:
    free = signature(frame.scope).positional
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
            frame.arguments[name] = Lazy(_default, parameter, frame.outer)


def _default(parameter: Parameter, frame: Frame | None) -> Value:
    site = parameter.default
    return infer.value_of(Site(site.node, site.statement, frame)) if site else UNKNOWN


def value_of_parameter(function: Scope, name: str, frame: Frame | None) -> Value | None:
    if name not in signature(function).parameters:
        return None
    if frame and frame.scope is function and name in frame.arguments:
        return _passed(frame, name)
    return _assumed(function, name)


@query(on_cycle=UNKNOWN)
def _passed(frame: Frame, name: str) -> Value:
    given: Value = frame.arguments[name]()
    if given.is_known:
        return given
    assumed = _assumed(frame.scope, name)
    return assumed if assumed.is_known else given


@query(on_cycle=UNKNOWN)
def _assumed(function: Scope, name: str) -> Value:
    """With no call in sight: the receiver, a fixture, or what the annotation says."""
    parameters = signature(function).parameters
    parameter, cls = parameters[name], function.parent
    if parameter.star:
        return PLAIN
    if cls and cls.is_class and name == next(iter(parameters)):
        applied = marks.decorator_names(function)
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
