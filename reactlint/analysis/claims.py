"""What an assertion says, in one form for `assert`, unittest and mocks."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis.assertions import Check, Style, checks_among, stream_check
from reactlint.syntax.site import Site, argument, last_name, receiver, without_await
from reactlint.syntax.tree import Statement

_OPERATORS = {
    cst.Equal: "==", cst.NotEqual: "!=", cst.Is: "==", cst.IsNot: "!=", cst.In: "in",
    cst.NotIn: "not in", cst.LessThan: "<", cst.LessThanEqual: "<=", cst.GreaterThan: ">",
    cst.GreaterThanEqual: ">=",
}  # fmt: skip
_UNITTEST = {
    "True": "true", "False": "false", "IsNone": "none", "IsNotNone": "some", "Equal": "==",
    "Equals": "==", "Is": "==", "ListEqual": "==", "DictEqual": "==", "CountEqual": "==",
    "AlmostEqual": "about", "NotEqual": "!=", "IsNot": "!=", "In": "in", "NotIn": "not in",
    "Less": "<", "LessEqual": "<=", "Greater": ">", "GreaterEqual": ">=",
}  # fmt: skip
_OPPOSITES = [
    ("true", "false"), ("==", "!="), ("in", "not in"), ("none", "some"), ("<", ">="), (">", "<="),
]  # fmt: skip
_NEGATED = {**dict(_OPPOSITES), **{other: one for one, other in _OPPOSITES}}
_EMPTY = re.compile(r"0|0\.0|False|b?(\"\"|'')|\[\]|\{\}|\(\)|(set|list|dict|deque)\(\)")
_MOCK_ASSERTION = re.compile(r"assert_(not_)?(called|awaited|any_|has_)")


class Claim(NamedTuple):
    """`relation` is `true`, `false`, `none`, `some` (not None), `about`, a comparison operator,
    or `holds` for an assertion that says nothing more precise."""

    subject: Site[Any]
    relation: str
    other: Site[Any] | None = None

    @property
    def says_nothing_is_there(self) -> bool:
        if self.relation in ("false", "none", "not in"):
            return True
        return self.relation == "==" and any(_is_empty(side) for side in (self.subject, self.other))

    @property
    def topic(self) -> str:
        """The text of what is spoken of, the same for `len(x) == 0`, `not x` and `1 in x`."""
        site = self.subject
        if self.other and (self.relation.endswith("in") or is_literal(site)):
            site = self.other
        if type(site.node) is cst.Call and last_name(site.node) == "len":
            site = argument(site, 0) or site
        return without_await(site).text

    @property
    def text(self) -> str:
        return f"{self.subject.text} {self.relation} {self.other.text if self.other else ''}"


def _is_empty(site: Site[Any] | None) -> bool:
    return site is not None and _EMPTY.fullmatch(site.text) is not None


def is_literal(site: Site[Any]) -> bool:
    kinds = (cst.BaseNumber, cst.BaseString, cst.List, cst.Dict, cst.Tuple, cst.Set)
    return isinstance(site.node, kinds) or site.text in ("True", "False", "None")


def claims_among(statements: Iterable[Statement]) -> Iterator[Claim]:
    for check in checks_among(statements):
        scope, key = check.site.scope, (claims_of, check.site)
        yield from scope.module.project.memo.recall(
            scope.memo, key, list[Claim](), claims_of, check
        )


def claims_of(check: Check) -> list[Claim]:
    site = check.site
    if isinstance(site.node, cst.Assert):
        return claims_in(site.at(site.node.test))
    name = last_name(site.node)
    if check.style is Style.STREAM and (chain := stream_check(site)):
        return [Claim(chain.stream or site, "false" if name == "not_emit" else "holds")]
    if check.style is not Style.ASSERT:
        return [Claim(site, "holds")]
    if (found := _MOCK_ASSERTION.match(name)) and (mock := receiver(site)):
        return [Claim(mock, "false" if found[1] else "true")]
    relation, first = _UNITTEST.get(name.removeprefix("assert")), argument(site, 0)
    if relation is None or first is None:
        return [Claim(site, "holds")]
    if relation in ("true", "false"):
        return claims_in(first, negated=relation == "false")
    return [_compared(first, relation, None if relation in ("none", "some") else argument(site, 1))]


def claims_in(condition: Site[Any], negated: bool = False) -> list[Claim]:
    """Everything that must hold for a condition to be true."""
    match condition.node:
        case cst.UnaryOperation(operator=cst.Not(), expression=inner):
            return claims_in(condition.at(inner), not negated)
        case cst.BooleanOperation(left, operator, right) if (type(operator) is cst.Or) == negated:
            return [it for side in (left, right) for it in claims_in(condition.at(side), negated)]
        case cst.Comparison(left=left, comparisons=links) if not negated or len(links) == 1:
            terms = [condition.at(term) for term in (left, *(link.comparator for link in links))]
            relations = [_OPERATORS[type(link.operator)] for link in links]
            return [
                _compared(
                    terms[index], _NEGATED[relation] if negated else relation, terms[index + 1]
                )
                for index, relation in enumerate(relations)
            ]
    return [Claim(condition, "false" if negated else "true")]


def _compared(subject: Site[Any], relation: str, other: Site[Any] | None) -> Claim:
    if other and relation in ("==", "!="):
        for one, fixed in ((subject, other), (other, subject)):
            meaning = {"None": "none", "True": "true", "False": "false"}.get(last_name(fixed.node))
            if meaning and type(fixed.node) is cst.Name:
                exactly = None if meaning == "none" else fixed
                return Claim(one, meaning if relation == "==" else _NEGATED[meaning], exactly)
    return Claim(subject, relation, other)


def confirms_something(statements: Iterable[Statement]) -> bool:
    """Whether one of them would fail if nothing at all had happened."""
    return any(not claim.says_nothing_is_there for claim in claims_among(statements))
