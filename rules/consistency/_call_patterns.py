"""Match calls against a store's patterns, such as `*(refresh)` or `get(realtime=False)`."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    NOT_CONSTANT,
    Kind,
    Module,
    Site,
    Value,
    constant,
    flow,
    last_name,
    limits,
    query,
    value_of,
    vocabulary,
)

_WILDCARD = re.compile(r"[*?]|\[.*?\]")


class Match(IntEnum):
    NO = 0
    MAYBE = 1
    """The match depends on an argument whose value is unknown."""
    YES = 2


class Pattern(NamedTuple):
    method: str
    keyword: str
    values: tuple[str, ...]
    may_be_left_out: bool

    @property
    def name(self) -> str:
        """Return the glob for the method's name, or the keyword if any method matches."""
        method = self.method.rpartition(".")[2]
        return self.keyword if method == "*" and self.keyword.isidentifier() else method

    def may_be_in(self, module: Module) -> bool:
        """Return True if a module's text has the keyword, value or method that a match needs."""
        keyword = "" if self.may_be_left_out else self.keyword
        globs = self.values if keyword == "*" else [keyword or self.method.rpartition(".")[2]]
        return not globs or any(_has_text(module, glob) for glob in globs)


@query()
def _has_text(module: Module, glob: str) -> bool:
    pieces = map(re.escape, filter(None, _WILDCARD.split(glob)))
    return module.has_match(r"\S*".join(pieces))


@cache
def split(pattern: str) -> Pattern:
    method, _, rest = pattern.partition("(")
    keyword, _, values = rest.removesuffix(")").partition("=")
    choices = tuple(values.split("|")) if values else ()
    return Pattern(method, keyword.removesuffix("?"), choices, keyword.endswith("?"))


def match(
    patterns: Sequence[str],
    method: str,
    calls: Sequence[Site[cst.Call]],
    option_keys: Sequence[str] = (),
) -> Match:
    """Return the best match of the call with any of the patterns.

    `calls` holds the method's own call, followed by those that made its receiver.
    """
    named = (pattern for pattern in map(split, patterns) if fnmatchcase(method, pattern.method))
    found = (
        _has_argument(pattern, calls, option_keys) if pattern.keyword else Match.YES
        for pattern in named
    )
    return max(found, default=Match.NO)


def _has_argument(
    pattern: Pattern, calls: Sequence[Site[cst.Call]], option_keys: Sequence[str]
) -> Match:
    """Return whether the pattern's argument is given. The nearest call that gives it decides."""
    is_any, is_unsure = pattern.keyword == "*", False
    for call in calls:
        given = list(_options(call, option_keys, "", 1))
        found = [
            _has_value(site, pattern.values)
            for name, site in given
            if site and fnmatchcase(name, pattern.keyword)
        ]
        if Match.YES in found or (found and not is_any):
            return max(found)
        is_unsure = is_unsure or (call is calls[0] and any(site is None for _, site in given))
    if pattern.may_be_left_out:
        return Match.YES
    return Match.MAYBE if is_unsure and not is_any else Match.NO


def _has_value(given: Site[Any], values: tuple[str, ...]) -> Match:
    """Return whether an argument has one of the values, or is true if none is listed."""
    literal = constant(given)
    value = value_of(given)
    if not values:
        if literal is NOT_CONSTANT:
            return Match.YES if value.is_known else Match.MAYBE
        return Match.YES if literal and literal != "false" else Match.NO
    if _is_one_of(last_name(given.node), values) and type(given.node) is cst.Attribute:
        return Match.YES  # An enum's member matches by name, whatever its value is.
    if literal is not NOT_CONSTANT:
        text = str(literal)
    elif value.kind in (Kind.EXTERNAL, Kind.INSTANCE) and not given.find(cst.SimpleString):
        text = value.name.rpartition(".")[2]
    elif value.site and type(value.site.node) is cst.FormattedString:
        text = "".join(getattr(part, "value", "{}") for part in value.site.node.parts)
    else:
        # The value may be `str(tmp_path / "lite.db")`, or the default of `os.getenv`.
        strings = (value.site or given).find(cst.SimpleString)
        return Match.YES if strings and _is_one_of(constant(strings[-1]), values) else Match.MAYBE
    return Match.YES if _is_one_of(text, values) else Match.NO


def _is_one_of(text: object, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(str(text), glob) for glob in globs)


def _options(
    site: Site[Any], option_keys: Sequence[str], within: str, depth: int
) -> Iterator[tuple[str, Site[Any] | None]]:
    """Yield a call's arguments and the options inside them, by name.

    None stands for options that cannot be seen, as in `**kwargs`.
    """
    for name, given in _parts(site):
        value, path = value_of(given), f"{within}.{name}".strip(".")
        is_spread = name == "**"
        if not is_spread:
            yield name, given
        is_object = value.name.rpartition(".")[2] in vocabulary.OPTIONS
        if not (is_spread or is_object or _is_one_of(path, option_keys)):
            continue
        has_parts = is_object or value.kind is Kind.COLLECTION or _is_made_by_dict(value)
        made = value.site if has_parts and not limits.CALLS.is_passed_by(depth) else None
        if made:
            yield from _options(made, option_keys, within if is_spread else path, depth + 1)
        is_whole = not _is_changed(given) if made else constant(given) is not NOT_CONSTANT
        if not is_whole and (is_spread or path in option_keys):
            yield "", None


def _is_made_by_dict(value: Value) -> bool:
    return value.base is not None and value.base.name == "builtins.dict"


def _is_changed(container: Site[Any]) -> bool:
    """Return True if the function may add entries to the dictionary in this variable."""
    uses = flow.uses_of(container.path, container.scope) if container.path else ()
    return any(use.method_call or container.path in use.statement.binds for use in uses)


def _parts(site: Site[Any]) -> Iterator[tuple[str, Site[Any]]]:
    """Yield the arguments or items, each with its keyword, position or key.

    The items of a list have "" as their name.
    """
    match site.node:
        case cst.Call(args=args):
            for position, arg in enumerate(args):
                yield arg.star or last_name(arg.keyword) or str(position), site.at(arg.value)
        case cst.List(elements=elements) | cst.Tuple(elements=elements):
            yield from (("", site.at(element.value)) for element in elements)
        case cst.Dict(elements=entries):
            for entry in entries:
                key = constant(site.at(entry.key)) if isinstance(entry, cst.DictElement) else "**"
                yield key if isinstance(key, str) else "?", site.at(entry.value)
