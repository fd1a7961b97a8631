"""Lists the Rx operators that a call applies, whether by `pipe`, a method or a direct call."""

from typing import Any, NamedTuple

from reactlint.base.query import query
from reactlint.inference import Value, called_name, constant, value_of
from reactlint.inference.pipelines import PIPE_FUNCTIONS, is_fluent, is_operator, operator_name
from reactlint.syntax.site import Site, argument, arguments


class Operator(NamedTuple):
    name: str
    """The name is empty for an operator that is not the library's own."""
    call: Site[Any]

    @property
    def predicate(self) -> Site[Any] | None:
        """Return the predicate of `first` or `first_or_default`, if it has one."""
        found = argument(self.call, 0, "predicate") if self.name.startswith("first") else None
        return None if found and constant(found) is None else found

    @property
    def takes_first(self) -> bool:
        if self.name == "take":
            return constant(argument(self.call, 0, "count")) == 1
        return self.name in ("first", "first_or_default")


def last_application(value: Value) -> tuple[Value, list[Operator]] | None:
    """Return the observable that a value is made from, and the operators in between."""
    call, callee = value.site, value.base
    if value.step != "()" or call is None or callee is None:
        return None
    given = arguments(call)
    if callee.name in PIPE_FUNCTIONS and given:
        return value_of(given[0]), _operators(given[1:])
    if callee.step == "pipe" and callee.base:
        return callee.base, _operators(given)
    if is_operator(callee) and given:
        return value_of(given[0]), _operators([call.at(call.node.func)])
    if is_fluent(callee) and callee.base:
        return callee.base, [Operator(operator_name(callee), call)]
    return None


def _operators(sites: list[Site[Any]]) -> list[Operator]:
    return [operator for site in sites for operator in _operators_at(site)]


@query(on_cycle=[])
def _operators_at(site: Site[Any]) -> list[Operator]:
    value = value_of(site)
    creation = value.site if is_operator(value) else None
    if creation and called_name(creation) in ("reactivex.compose", "reactivex.pipe"):
        return _operators(arguments(creation))
    return [
        Operator(operator_name(value.base) if creation and value.base else "", creation or site)
    ]
