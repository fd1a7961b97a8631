"""Turns `assert`, unittest and mock assertions into claims, which have one common form."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.analysis.assertions import Check, Style, checks_in, stream_check
from reactlint.base.query import query
from reactlint.syntax.nodes import last_name, literal_value
from reactlint.syntax.site import Site, argument, receiver
from reactlint.syntax.tree import Statement


class Relation(Enum):
    """What a claim says about its subject, alone or compared with the other side."""

    TRUE = auto()
    FALSE = auto()
    NONE = auto()
    NOT_NONE = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    ABOUT = auto()
    """The two sides are approximately equal."""
    IN = auto()
    NOT_IN = auto()
    LESS = auto()
    AT_MOST = auto()
    GREATER = auto()
    AT_LEAST = auto()
    HOLDS = auto()
    """The assertion passes, and nothing more precise is known."""

    @property
    def direction(self) -> int:
        """Return 1 for an upper bound on the subject, -1 for a lower bound, and otherwise 0."""
        is_upper = self in (Relation.LESS, Relation.AT_MOST)
        return is_upper - (self in (Relation.GREATER, Relation.AT_LEAST))


# This lists each relation's operators, and its unittest methods without the `assert` prefix.
_SPELLINGS: dict[Relation, tuple[object, ...]] = {
    Relation.TRUE: ("True",),
    Relation.FALSE: ("False",),
    Relation.NONE: ("IsNone",),
    Relation.NOT_NONE: ("IsNotNone",),
    Relation.EQUAL: (
        cst.Equal,
        cst.Is,
        "Equal",
        "Equals",
        "Is",
        "ListEqual",
        "DictEqual",
        "CountEqual",
    ),
    Relation.UNEQUAL: (cst.NotEqual, cst.IsNot, "NotEqual", "IsNot"),
    Relation.ABOUT: ("AlmostEqual",),
    Relation.IN: (cst.In, "In"),
    Relation.NOT_IN: (cst.NotIn, "NotIn"),
    Relation.LESS: (cst.LessThan, "Less"),
    Relation.AT_MOST: (cst.LessThanEqual, "LessEqual"),
    Relation.GREATER: (cst.GreaterThan, "Greater"),
    Relation.AT_LEAST: (cst.GreaterThanEqual, "GreaterEqual"),
}
_RELATIONS = {
    spelling: relation for relation, spellings in _SPELLINGS.items() for spelling in spellings
}
_OPPOSITES = {
    Relation.TRUE: Relation.FALSE,
    Relation.EQUAL: Relation.UNEQUAL,
    Relation.IN: Relation.NOT_IN,
    Relation.NONE: Relation.NOT_NONE,
    Relation.LESS: Relation.AT_LEAST,
    Relation.GREATER: Relation.AT_MOST,
}
_NEGATED = _OPPOSITES | {other: one for one, other in _OPPOSITES.items()}
_SINGLETONS = {"None": Relation.NONE, "True": Relation.TRUE, "False": Relation.FALSE}


class Claim(NamedTuple):
    """One thing that must hold for an assertion to pass."""

    subject: Site[Any]
    relation: Relation
    other: Site[Any] | None = None

    @property
    def says_nothing_is_there(self) -> bool:
        """Return True for a claim of absence, such as `not x`, `x is None` or `x == []`."""
        if self.relation in (Relation.FALSE, Relation.NONE, Relation.NOT_IN):
            return True
        return self.relation is Relation.EQUAL and any(map(_is_empty, self.sides))

    @property
    def is_an_upper_bound(self) -> bool:
        """Return True if the claim has the form `count <= 2` or `2 > count`."""
        return self.relation.direction == (-1 if self.subject.is_literal else 1)

    @property
    def is_about_literals(self) -> bool:
        """Return True if the claim reads no variable, as in `assert True` or `assert 0 == 1`."""
        return all(side.is_literal and not side.variables for side in self.sides)

    @property
    def sides(self) -> tuple[Site[Any], ...]:
        return (self.subject, self.other) if self.other else (self.subject,)

    @property
    def topic(self) -> Site[Any]:
        """Return what the claim is about, which is `x` in `len(x) == 0`, `not x` and `1 in x`."""
        site = self.subject
        if self.other and (self.relation in (Relation.IN, Relation.NOT_IN) or site.is_literal):
            site = self.other
        if type(site.node) is cst.Call and last_name(site.node) == "len":
            site = argument(site, 0) or site
        return site.without_await


def _is_empty(site: Site[Any]) -> bool:
    match site.node:
        case cst.List(elements=[]) | cst.Dict(elements=[]) | cst.Tuple(elements=[]):
            return True
        case cst.Call(func=cst.Name("set" | "list" | "dict" | "deque"), args=[]):
            return True
    return not literal_value(site.node)


def claims_among(statements: Iterable[Statement]) -> Iterator[Claim]:
    """Yield the claims of the checks in the statements, in order."""
    for statement in statements:
        yield from _claims_made(statement)


@query(on_cycle=[])
def _claims_made(statement: Statement) -> list[Claim]:
    return [claim for check in checks_in(statement) for claim in claims_of_check(check)]


def claims_of_check(check: Check) -> list[Claim]:
    """Return the claims that one check makes."""
    site = check.site
    if isinstance(site.node, cst.Assert):
        return claims_in(site.at(site.node.test))
    name = last_name(site.node)
    if check.style is Style.STREAM and (chain := stream_check(site)):
        return [
            Claim(chain.stream or site, Relation.FALSE if name == "not_emit" else Relation.HOLDS)
        ]
    if check.style is not Style.ASSERT:
        return [Claim(site, Relation.HOLDS)]
    match vocabulary.words_of(name)[1:], receiver(site):
        case ["not", "called" | "awaited"], Site() as mock:
            return [Claim(mock, Relation.FALSE)]
        case ["called" | "awaited" | "any" | "has", *_], Site() as mock:
            return [Claim(mock, Relation.TRUE)]
    if name == "assertNotIsInstance":
        return [Claim(site, Relation.FALSE)]
    relation, first = _RELATIONS.get(name.removeprefix("assert")), argument(site, 0)
    if relation is None or first is None:
        return [Claim(site, Relation.HOLDS)]
    if relation in (Relation.TRUE, Relation.FALSE):
        return claims_in(first, negated=relation is Relation.FALSE)
    is_unary = relation in (Relation.NONE, Relation.NOT_NONE)
    return [_comparison_claim(first, relation, None if is_unary else argument(site, 1))]


def claims_in(condition: Site[Any], negated: bool = False) -> list[Claim]:
    """Return the claims that must all hold for a condition to be true, or false if `negated`."""
    match condition.node:
        case cst.UnaryOperation(operator=cst.Not(), expression=inner):
            return claims_in(condition.at(inner), not negated)
        case cst.BooleanOperation(left, operator, right) if (type(operator) is cst.Or) == negated:
            return [
                claim for side in (left, right) for claim in claims_in(condition.at(side), negated)
            ]
        case cst.Comparison(left=left, comparisons=links) if not negated or len(links) == 1:
            terms = [condition.at(term) for term in (left, *(link.comparator for link in links))]
            relations = [_RELATIONS[type(link.operator)] for link in links]
            return [
                _comparison_claim(
                    terms[index], _NEGATED[relation] if negated else relation, terms[index + 1]
                )
                for index, relation in enumerate(relations)
            ]
        case cst.Call(
            cst.Name("all" | "any") as name, [cst.Arg(cst.GeneratorExp(item) | cst.ListComp(item))]
        ) if (name.value == "any") == negated:
            parts = claims_in(condition.at(item), negated)
            if all(part.says_nothing_is_there for part in parts):
                return parts
        case cst.Call(cst.Attribute(owner)) if _is_emptiness_test(condition):
            return [Claim(condition.at(owner), Relation.TRUE if negated else Relation.FALSE)]
    return [Claim(condition, Relation.FALSE if negated else Relation.TRUE)]


def _is_emptiness_test(site: Site[Any]) -> bool:
    is_a_method_call = type(site.node) is cst.Call and receiver(site) is not None
    return is_a_method_call and last_name(site.node) in ("empty", "is_empty")


def _comparison_claim(subject: Site[Any], relation: Relation, other: Site[Any] | None) -> Claim:
    """Return the claim of a comparison, simplified if a side is None, a bool or `approx(...)`."""
    if other and relation in (Relation.EQUAL, Relation.UNEQUAL):
        for actual, expected in ((subject, other), (other, subject)):
            if type(expected.node) is cst.Name and (
                meaning := _SINGLETONS.get(expected.node.value)
            ):
                if meaning is not Relation.NONE and _is_emptiness_test(actual):
                    is_negated = (meaning is Relation.TRUE) != (relation is Relation.EQUAL)
                    return claims_in(actual, is_negated)[0]
                exactly = None if meaning is Relation.NONE else expected
                return Claim(
                    actual, meaning if relation is Relation.EQUAL else _NEGATED[meaning], exactly
                )
            if relation is Relation.EQUAL and last_name(expected.node) == "approx":
                return Claim(actual, Relation.ABOUT, expected)
    return Claim(subject, relation, other)


def confirms_something(statements: Iterable[Statement]) -> bool:
    """Return True if a check in the statements would fail if nothing had happened at all."""
    return any(map(_confirms_something, statements))


@query(on_cycle=False)
def _confirms_something(statement: Statement) -> bool:
    for check in checks_in(statement):
        if (inner := check.check_in_helper) and check.style is not Style.AWAITED:
            if confirms_something(inner.statement.scope.statements):
                return True
        elif not all(claim.says_nothing_is_there for claim in claims_of_check(check)):
            return True
    return False
