"""Infers the values of a function's parameters."""

from __future__ import annotations

from typing import Any, NamedTuple

from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import collection, fixtures, functions, infer, marks
from reactlint.inference.values import PLAIN, UNKNOWN, Kind, Lazy, Value, already, first_known
from reactlint.syntax.signature import Parameter, signature
from reactlint.syntax.site import Frame, Site
from reactlint.syntax.tree import Scope


class Arguments(NamedTuple):
    by_name: dict[str, Site[Any]]
    is_spread: bool
    can_bind: bool
    """This is False if Python would raise a `TypeError` before the body runs."""


def match_arguments(function: Scope, has_receiver: bool, call: Site[Any]) -> Arguments:
    """Return which argument of a call goes to which parameter of a function."""
    named = signature(function).parameters
    receiver, free = (
        signature(function).positional[:has_receiver],
        signature(function).positional[has_receiver:],
    )
    stars = {parameter.star for parameter in named.values()}
    by_name: dict[str, Site[Any]] = {}
    is_spread, can_bind = False, True
    for index, arg in enumerate(call.node.args):
        is_spread = is_spread or bool(arg.star)
        if arg.keyword:
            name = arg.keyword.value
            can_bind = can_bind and name not in by_name and (name in named or "**" in stars)
            by_name[name] = call.at(arg.value)
        elif not is_spread and index < len(free):
            by_name[free[index]] = call.at(arg.value)
        elif not is_spread:
            can_bind = can_bind and "*" in stars
    missing = (
        parameter
        for name, parameter in named.items()
        if not (parameter.star or name in by_name or name in receiver)
    )
    return Arguments(
        by_name,
        is_spread,
        can_bind and (is_spread or all(parameter.has_default for parameter in missing)),
    )


def can_bind(call: Site[Any]) -> bool:
    """Return True if a call's arguments visibly fit the parameters of a function of the project."""
    callee = infer.value_of(call.at(call.node.func))
    if callee.kind is not Kind.FUNCTION or callee.scope is None:
        return False
    given = match_arguments(callee.scope, callee.bound is not None, call)
    return given.can_bind and not given.is_spread


def pass_arguments(frame: Frame, receiver: Value | None) -> None:
    """Fill a frame with the receiver, the arguments and the defaults of its call."""
    if receiver and (names := signature(frame.scope).positional):
        frame.arguments[names[0]] = already(receiver)
    if frame.call is None:
        return
    given = match_arguments(frame.scope, receiver is not None, frame.call)
    frame.arguments.update({name: infer.later(site) for name, site in given.by_name.items()})
    for name, parameter in signature(frame.scope).parameters.items():
        if parameter.star == "**":
            frame.arguments[name] = already(Value(Kind.COLLECTION, "keywords", site=frame.call))
        elif not (given.is_spread or parameter.star or name in frame.arguments):
            frame.arguments[name] = Lazy(_default, parameter, frame.outer)


def _default(parameter: Parameter, frame: Frame | None) -> Value:
    site = parameter.default
    return infer.value_of(Site(site.node, site.statement, frame)) if site else UNKNOWN


def value_of_parameter(function: Scope, name: str, frame: Frame | None) -> Value | None:
    """Return the value of a parameter, or None if the function has none of this name."""
    if name not in signature(function).parameters:
        return None
    if frame and frame.scope is function and name in frame.arguments:
        return _passed(frame, name)
    return _assumed(function, name)


@query(on_cycle=UNKNOWN)
def _passed(frame: Frame, name: str) -> Value:
    given: Value = frame.arguments[name]()
    if given.is_known or (frame.call is None and collection.is_fixture(frame.scope)):
        return given  # A test may have overridden what the fixture would get by itself.
    assumed = _assumed(frame.scope, name)
    return assumed if assumed.is_known else given


@query(on_cycle=UNKNOWN)
def _assumed(function: Scope, name: str) -> Value:
    """Return a parameter's value if no call is known: a receiver, a fixture or its annotation."""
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
    # Parameters with the same name get the same origin, so that their uses can be compared.
    root = Value(name=f"<parameter {name}>")
    return value.reached(None, root, "") if value.kind not in (Kind.UNKNOWN, Kind.NONE) else root
