"""Defines `Value`, which holds what is known about an expression."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import Memo, query
from reactlint.syntax.site import Frame, Site
from reactlint.syntax.tree import Scope


class Kind(Enum):
    UNKNOWN = auto()
    NONE = auto()
    PLAIN = auto()
    """A known value with nothing to follow, such as a number, a string or a builtin's result."""
    MODULE = auto()
    EXTERNAL = auto()
    """A module, class or function of a library, known by its dotted name."""
    CLASS = auto()
    FUNCTION = auto()
    CALLABLE = auto()
    """A lambda or a `Callable[...]`. Calling it gives `inner`."""
    INSTANCE = auto()
    COROUTINE = auto()
    """It does nothing until it is awaited. Awaiting it gives `inner`."""
    FUTURE = auto()
    """It is already running, and is meant to be awaited."""
    TASK = auto()
    """It is already running, or awaiting it is optional."""
    DUAL = auto()
    """It is awaitable in one mode of its API and not in another."""
    CONTEXT = auto()
    COLLECTION = auto()
    GENERATOR = auto()
    MOCK = auto()
    ASYNC_MOCK = auto()
    SUPER = auto()
    UNION = auto()
    TYPE_VARIABLE = auto()


AWAITABLE = (Kind.COROUTINE, Kind.FUTURE, Kind.TASK, Kind.DUAL)


class Value:
    """A kind of value, and the trail of expressions that led to it.

    `site` is the expression that made it, by one `step` (an attribute name, `()` or `[]`) from
    `base`. Names and `await` leave no step, so the trail runs through variables and fixtures.
    """

    __slots__ = (
        "actual", "base", "bound", "frame", "inner", "items", "kind", "name", "optional", "paths",
        "scope", "site", "step",
    )  # fmt: skip

    def __init__(
        self,
        kind: Kind = Kind.UNKNOWN,
        name: str = "",
        scope: Scope | None = None,
        inner: Lazy | None = None,
        items: tuple[Lazy, ...] = (),
        site: Site[Any] | None = None,
        base: Value | None = None,
        step: str = "",
    ) -> None:
        self.kind, self.name, self.scope, self.inner, self.items = kind, name, scope, inner, items
        self.site, self.base, self.step = site, base, step
        self.optional = False
        self.actual: Lazy | None = None  # What the body gives, where this is only an annotation.
        self.bound: Value | None = None  # A method's `self` or `cls`.
        self.frame: Frame | None = None  # A closure's surroundings.
        self.paths: tuple[str, ...] = ()  # A module's places on disk, without a suffix.

    def __repr__(self) -> str:
        return f"{self.kind.name}({self.name})"

    def copy(self) -> Value:
        value = Value(
            self.kind, self.name, self.scope, self.inner, self.items,
            self.site, self.base, self.step,
        )  # fmt: skip
        value.optional, value.bound, value.frame = self.optional, self.bound, self.frame
        value.paths, value.actual = self.paths, self.actual
        return value

    def reached(self, site: Site[Any] | None, base: Value | None, step: str) -> Value:
        """Return a copy whose trail says that it was taken from `base` by `step`, at `site`."""
        value = self.copy()
        value.site, value.base, value.step = site, base, step
        return value

    def within(self) -> Value:
        """Return the inner value: an awaitable's result, a collection's item or a call's result."""
        return self.inner() if self.inner else UNKNOWN

    def trail(self) -> Iterator[Value]:
        """Yield this value, and then each value that it was taken from."""
        value: Value | None = self
        length = 1
        while value and not limits.TRAIL.is_passed_by(length):
            yield value
            value, length = value.base, length + 1

    @property
    def is_known(self) -> bool:
        return self.kind is not Kind.UNKNOWN

    @property
    def is_awaitable(self) -> bool:
        """Return True if the value can be awaited. `awaitable_at` says whether it has to be."""
        return self.kind in AWAITABLE

    @property
    def function(self) -> Scope | None:
        """Return the definition that calling this value runs, through `partial` or a decorator."""
        return self.scope if self.kind in (Kind.FUNCTION, Kind.CALLABLE) else None

    @property
    def lambda_(self) -> Site[cst.Lambda] | None:
        return self.site if self.site and type(self.site.node) is cst.Lambda else None

    @property
    def origin(self) -> str:
        """Return a name shared by values from one fixture, constructor or attribute path."""
        steps = ""
        for value in self.trail():
            if value.name and (value.base is None or value.kind in (Kind.INSTANCE, Kind.CLASS)):
                return value.name + steps
            steps = f".{value.step}{steps}"
        return ""

    @property
    def identity(self) -> object:
        """Return a key that is equal for values that are visibly the same object."""
        steps: list[str] = []
        for root in self.trail():
            if root.kind in (Kind.CLASS, Kind.MODULE):
                return root.name, *steps
            if root.base is None or root.step in ("()", "[]"):
                break
            steps.append(root.step)
        if root.site is None:
            return root.name or root, *steps
        frame = root.site.frame
        return root.site, frame.call if frame else None, *steps


UNKNOWN = Value()
PLAIN = Value(Kind.PLAIN)
NONE = Value(Kind.NONE)


class Lazy:
    """A value that is worked out when it is first asked for, and may turn out to need itself."""

    __slots__ = ("_arguments", "_work", "memo")

    def __init__(self, work: Callable[..., Value], *arguments: object) -> None:
        self._work, self._arguments = work, arguments
        self.memo: Memo = {}

    @query(on_cycle=UNKNOWN)
    def __call__(self) -> Value:
        return self._work(*self._arguments)


def merge(values: Iterable[Value]) -> Value:
    """Return one value that covers all of the values. A None among them makes it optional."""
    found: list[Value] = []
    optional = False
    for value in values:
        optional = optional or value.optional or value.kind is Kind.NONE
        if value.kind is Kind.UNION:
            found += [item() for item in value.items]
        elif value.kind is not Kind.NONE:
            found.append(value)
        if (
            found
            and not (found[0].is_known and value.is_known)
            and found[0].origin != (found[-1].origin)
        ):
            return UNKNOWN
    if not found:
        return NONE if optional else UNKNOWN
    merged = _common(found)
    if optional and not merged.optional:
        merged = merged.copy()
        merged.optional = True
    return merged


def _common(values: list[Value]) -> Value:
    first = values[0]
    if all(value is first for value in values):
        return first
    if not all(value.is_known for value in values):
        return next(value for value in values if not value.is_known)
    kinds = {value.kind for value in values}
    if not kinds.isdisjoint(AWAITABLE):
        awaitables = [value for value in values if value.kind in AWAITABLE]
        if len(awaitables) < len(values) or Kind.DUAL in kinds:
            kind = Kind.DUAL
        else:
            kind = max(kinds, key=AWAITABLE.index)
        return Value(kind, inner=Lazy(_merged_within, awaitables))
    distinct = list(
        {
            (value.kind, value.name, value.scope and value.scope.is_async): value
            for value in values
        }.values()
    )
    if limits.ALTERNATIVES.is_passed_by(len(distinct)):
        return UNKNOWN
    if len(distinct) > 1:
        return Value(Kind.UNION, items=tuple(map(already, distinct)))
    if first.kind in (Kind.FUNCTION, Kind.EXTERNAL, Kind.CLASS, Kind.MODULE):
        return first
    inner = Lazy(_merged_within, values) if first.inner else None
    return Value(first.kind, first.name, first.scope, inner, first.items)


def _merged_within(values: list[Value]) -> Value:
    return merge(value.within() for value in values)


def already(value: Value) -> Lazy:
    """Return a `Lazy` for a value that is already known."""
    return Lazy(lambda: value)


def first_known(*candidates: Callable[[], Value]) -> Value:
    """Return the first known value, or else the first that has a trail."""
    fallback = UNKNOWN
    for candidate in candidates:
        value = candidate()
        if value.kind not in (Kind.UNKNOWN, Kind.NONE):
            return value
        if fallback is UNKNOWN:
            fallback = value
    return fallback


def returning(result: Value) -> Value:
    """Return a callable value whose call gives `result`."""
    return Value(Kind.CALLABLE, inner=already(result))
