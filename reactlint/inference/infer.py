"""Infers the value of an expression."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import branches, calls, libraries, members, mocks, names
from reactlint.inference.values import AWAITABLE, NONE, PLAIN, UNKNOWN, Kind, Lazy, Value, merge
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site

_LITERALS = (
    cst.SimpleString, cst.Integer, cst.Float, cst.ConcatenatedString, cst.FormattedString,
    cst.Comparison, cst.UnaryOperation,
)  # fmt: skip


def value_of(site: Site[Any]) -> Value:
    """Return what is known of an expression. Its kind is `Kind.UNKNOWN` if nothing is."""
    node = site.node
    if type(node) is not cst.Name:
        return _evaluate(site)
    if node.value in ("None", "True", "False"):
        return (NONE if node.value == "None" else PLAIN).reached(site, None, "")
    value = names.value_of_name(site)
    return branches.narrowed(site, value) if site.statement.scope.checks_types else value


def later(site: Site[Any]) -> Lazy:
    """Return the value of an expression, to be computed when it is needed."""
    return Lazy(value_of, site)


@query(on_cycle=UNKNOWN)
def _evaluate(site: Site[Any]) -> Value:
    node = site.node
    kind = type(node)
    if kind is cst.Attribute:
        assigned = names.value_of_path(site)
        return assigned or members.member(value_of(site.at(node.value)), node.attr.value, site)
    if kind is cst.Call:
        return calls.result_of_call(value_of(site.at(node.func)), site)
    if kind in _LITERALS:
        return Value(Kind.PLAIN, site=site)
    match node:
        case cst.Await(expression=inner):
            return awaited(value_of(site.at(inner)))
        case cst.Yield(value=cst.BaseExpression() as inner) | cst.Yield(cst.From(item=inner)):
            value = value_of(site.at(inner))
            return awaited(value) if value.kind in AWAITABLE else UNKNOWN
        case cst.NamedExpr(value=inner):
            return value_of(site.at(inner))
        case cst.Subscript():
            return _subscript(site)
        case cst.IfExp(body=one, orelse=other) | cst.BooleanOperation(left=one, right=other):
            return merge(value_of(site.at(arm)) for arm in (one, other))
        case cst.Lambda(body=body):
            return Value(Kind.CALLABLE, inner=later(site.at(body)), site=site)
        case cst.List(elements=[]):
            return Value(Kind.COLLECTION, inner=Lazy(_appended, site), site=site)
        case cst.Tuple(elements=elements) | cst.List(elements=elements) | cst.Set(elements):
            spread = any(type(element) is cst.StarredElement for element in elements)
            return _collection(site, [] if spread else [element.value for element in elements])
        case cst.BinaryOperation(left=left, operator=cst.Divide()):
            joined = calls.call_method(value_of(site.at(left)), "__truediv__")
            return (
                joined.reached(site, None, "") if joined.kind is Kind.INSTANCE else Value(site=site)
            )
        case cst.BinaryOperation(operator=cst.Subtract() | cst.Multiply()):
            return Value(Kind.PLAIN, site=site)
        case cst.DictComp(value=entry):
            return Value(Kind.COLLECTION, "dict", inner=later(site.at(entry)), site=site)
        case cst.Dict():
            return Value(Kind.COLLECTION, "dict", site=site)
        case cst.ListComp(elt=element) | cst.SetComp(elt=element) | cst.GeneratorExp(elt=element):
            return Value(Kind.COLLECTION, inner=later(site.at(element)), site=site)
    return Value(site=site)


def _collection(site: Site[Any], elements: list[cst.BaseExpression]) -> Value:
    items = tuple(later(site.at(element)) for element in elements)
    inner = Lazy(_any_of, items) if items else None
    return Value(Kind.COLLECTION, inner=inner, items=items, site=site)


def _any_of(items: tuple[Lazy, ...]) -> Value:
    return UNKNOWN if limits.ELEMENTS.is_passed_by(len(items)) else merge(item() for item in items)


def _appended(empty: Site[Any]) -> Value:
    """Return what a function puts into a list of its own, if it does so only with `append`."""
    name = empty.stored_as
    statements = (
        empty.scope.mentioning(name) if name.isidentifier() and empty.scope.is_function else []
    )
    if limits.LIST_USES.is_passed_by(len(statements)):
        return UNKNOWN
    uses = (
        variable
        for statement in statements
        for variable in Site.of(statement).find(cst.Name)
        if variable.path == name
    )
    items = []
    for use in uses:
        call = use.method_call
        if call and last_name(call.node) == "append" and call.node.args:
            frame = empty.frame if use.scope is empty.scope else None
            items.append(Site(call.node.args[0].value, use.statement, frame))
        elif (call and last_name(call.node) in ("extend", "insert")) or (
            use.statement is not empty.statement and name in use.statement.binds
        ):
            return UNKNOWN
    return merge(map(value_of, items))


def _subscript(site: Site[cst.Subscript]) -> Value:
    whole = value_of(site.at(site.node.value))
    if types.is_generic(whole):
        generic = whole.reached(site, whole.base, whole.step)
        generic.items = tuple(map(types.later, types.type_arguments(site)))
        return generic
    match site.node.slice:
        case [cst.SubscriptElement(cst.Index(cst.Integer() as position))]:
            return _item(whole, position.evaluated_value, site)
        case [cst.SubscriptElement(cst.Slice())] if whole.kind is Kind.COLLECTION:
            return Value(Kind.COLLECTION, inner=whole.inner, site=site)
    return _item(whole, None, site)


def _item(whole: Value, index: int | None, site: Site[Any] | None) -> Value:
    found = UNKNOWN
    if whole.kind is Kind.COLLECTION:
        is_listed = whole.name != "dict" and index is not None and index < len(whole.items)
        found = whole.items[index or 0]() if is_listed else whole.within()
    elif whole.kind is Kind.INSTANCE:
        found = calls.call_method(whole, libraries.item_getter(whole.name, index))
    if found.site and (found.is_known or found.base):
        return found
    return found.reached(site, whole, "[]" if site else f"[{index}]")


def item_later(whole: Lazy, index: int) -> Lazy:
    return Lazy(lambda: _item(whole(), index, None))


def element(iterable: Value) -> Value:
    """Return the value that iterating over another value yields."""
    yields = iterable.kind in (Kind.COLLECTION, Kind.GENERATOR) and iterable.name != "dict"
    found = iterable.within() if yields else UNKNOWN
    return found if found.is_known or found.base else Value(base=iterable, step="[]")


def element_later(site: Site[Any]) -> Lazy:
    return Lazy(lambda: element(value_of(site)))


def awaited(value: Value) -> Value:
    """Return the result of awaiting a value."""
    if value.kind is Kind.UNKNOWN:
        return value
    result = value.within() if value.kind in AWAITABLE else UNKNOWN
    if value.kind is Kind.INSTANCE:
        result = calls.call_method(value, "__await__")
        if value.scope:
            result = (
                result.items[-1]() if result.kind is Kind.GENERATOR and result.items else UNKNOWN
            )
    return _keeping_trail(result, value)


def entered(value: Value, item: Site[Any] | None = None) -> Value:
    """Return what `with` or `async with` binds. `item` is the expression in that statement."""
    if value.kind is Kind.UNION:
        return merge(entered(option(), item) for option in value.items)
    if value.kind is Kind.CONTEXT or value.kind in AWAITABLE:
        return _keeping_trail(value.within(), value)
    if value.kind is not Kind.INSTANCE:
        return mocks.entered(value, item) if value.kind in (Kind.MOCK, Kind.ASYNC_MOCK) else value
    result = calls.call_method(value, "__aenter__")
    result = awaited(result) if result.is_known else calls.call_method(value, "__enter__")
    if result.is_known or not members.defines(value, "__aenter__", "__enter__"):
        return result if result.is_known and result.name != value.name else value
    return _keeping_trail(result, value)


def entered_later(site: Site[Any]) -> Lazy:
    return Lazy(lambda: entered(value_of(site), site))


def _keeping_trail(result: Value, source: Value) -> Value:
    """Return a result with the trail of `source`, unless it has a trail of its own."""
    if result.base or (result.site and result.is_known):
        return result
    return result.reached(source.site, source.base, source.step)
