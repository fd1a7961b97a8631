"""How a store describes its calls: `search`, `*(refresh)`, `get(realtime=False)`."""

import re
from collections.abc import Iterator
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

import libcst as cst

from reactlint.api import NOT_CONSTANT, Kind, Site, constant, last_name, value_of, vocabulary

_WILDCARD = re.compile(r"[*?]|\[.*?\]")
_MAX_NESTING = 5
_SPREAD = "**"


class Match(IntEnum):
    NO = 0
    MAYBE = 1
    """It depends on an argument whose value is unknown."""
    YES = 2


@cache
def split(pattern: str) -> tuple[str, str, tuple[str, ...]]:
    """The method, the argument and the argument's values."""
    method, _, rest = pattern.partition("(")
    keyword, _, values = rest.removesuffix(")").partition("=")
    return method, keyword, tuple(values.split("|")) if values else ()


def telltales(pattern: str) -> list[str]:
    """Pieces of text, of which one has to stand somewhere for a call to match."""
    method, keyword, values = split(pattern)
    globs = values if keyword == "*" else [keyword or method.rpartition(".")[2]]
    return [max(_WILDCARD.split(glob), key=len) for glob in globs] or [""]


def match(patterns: tuple[str, ...], method: str, calls: list[Site[cst.Call]]) -> Match:
    """`calls` are the method's own and those that made its receiver."""
    best = Match.NO
    for pattern in patterns:
        wanted, keyword, values = split(pattern)
        if fnmatchcase(method, wanted):
            best = max(best, _has_argument(calls, keyword, values) if keyword else Match.YES)
    return best


def _has_argument(calls: list[Site[cst.Call]], keyword: str, values: tuple[str, ...]) -> Match:
    best = Match.NO
    for index, call in enumerate(calls):
        for name, given in _arguments(call, _MAX_NESTING):
            if name == _SPREAD:
                best = max(best, Match.MAYBE if index == 0 and keyword != "*" else Match.NO)
            elif fnmatchcase(name, keyword):
                found = _has_value(given, values)
                best = max(best, Match.NO if found is Match.MAYBE and keyword == "*" else found)
    return best


def _has_value(given: Site[Any], values: tuple[str, ...]) -> Match:
    literal = constant(given)
    value = value_of(given)
    if not values:
        if literal is NOT_CONSTANT:
            return Match.YES if value.is_known else Match.MAYBE
        return Match.YES if literal and literal != "false" else Match.NO
    if literal is not NOT_CONSTANT:
        text = str(literal)
    elif value.kind in (Kind.EXTERNAL, Kind.INSTANCE):
        text = value.name.rpartition(".")[2]
    elif value.site and type(value.site.node) is cst.FormattedString:
        text = "".join(getattr(part, "value", "{}") for part in value.site.node.parts)
    elif strings := given.find(cst.SimpleString):
        text = str(constant(strings[-1]))  # Such as `str(tmp_path / "lite.db")`.
        return Match.YES if any(fnmatchcase(text, wanted) for wanted in values) else Match.MAYBE
    else:
        return Match.MAYBE
    return Match.YES if any(fnmatchcase(text, wanted) for wanted in values) else Match.NO


def _arguments(site: Site[Any], depth: int) -> Iterator[tuple[str, Site[Any]]]:
    """By keyword or key, also from inside dictionaries, lists and options objects."""
    parts: list[tuple[str, cst.BaseExpression]] = []
    match site.node:
        case cst.Call(args=args):
            parts = [
                (arg.star if arg.star == _SPREAD else last_name(arg.keyword), arg.value)
                for arg in args
            ]
        case cst.List(elements=elements) | cst.Tuple(elements=elements):
            parts = [("", element.value) for element in elements]
        case cst.Dict(elements=entries):
            for entry in entries:
                key = constant(site.at(entry.key)) if isinstance(entry, cst.DictElement) else ""
                parts.append((key if isinstance(key, str) else "", entry.value))
    for name, node in parts:
        given = site.at(node)
        value = value_of(given)
        is_open = (
            value.kind is Kind.COLLECTION or value.name.rpartition(".")[2] in vocabulary.OPTIONS
        )
        if is_open and value.site and depth:
            yield from _arguments(value.site, depth - 1)
        if name != _SPREAD or not (is_open and value.site):
            yield name, given
