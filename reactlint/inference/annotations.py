"""Turns a type annotation into the value that it declares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import infer, libraries, members
from reactlint.inference.values import NONE, PLAIN, UNKNOWN, Kind, Lazy, Value, merge
from reactlint.syntax.nodes import last_name, literal_value
from reactlint.syntax.outline import read_module
from reactlint.syntax.site import Site, argument

SELF = "typing.Self"

# Each generic type has a kind, and the position of the type argument that gives its content.
_WRAPPERS = {
    name: meaning
    for names, meaning in {
        "Awaitable Coroutine CoroutineType": (Kind.COROUTINE, -1),
        "Callable": (Kind.CALLABLE, -1),
        "ContextManager AsyncContextManager": (Kind.CONTEXT, 0),
        "AbstractContextManager AbstractAsyncContextManager": (Kind.CONTEXT, 0),
        "Iterator Generator AsyncIterator AsyncGenerator AsyncIterable": (Kind.GENERATOR, 0),
        "list List set Set frozenset Sequence Iterable Collection deque": (Kind.COLLECTION, 0),
        "tuple Tuple": (Kind.COLLECTION, 0),
        "dict Dict Mapping MutableMapping defaultdict": (Kind.COLLECTION, -1),
    }.items()
    for name in names.split()
}
_TYPING_MODULES = ("typing", "builtins", "collections", "contextlib", "types")
_MAPPINGS = ("dict", "Dict", "Mapping", "MutableMapping", "defaultdict")
_UNINFORMATIVE = ("Any", "object", "TypeAlias", "NoReturn", "Never", "Protocol", "Generic")


def later(site: Site[Any]) -> Lazy:
    """Return the value that an annotation declares, to be computed when it is needed."""
    return Lazy(promised, site)


def promised(site: Site[Any]) -> Value:
    """Return the value that an annotation declares."""
    return _read(Site(site.node, site.statement))  # No call's arguments change an annotation.


def is_generic(value: Value) -> bool:
    """Return True if subscripting a value gives a generic type rather than an item."""
    if value.kind is Kind.EXTERNAL:
        is_described = libraries.result_of(value.name) is not None
        return (
            is_described
            or libraries.is_class_name(value.name)
            or value.name.startswith(_TYPING_MODULES)
        )
    return value.kind is Kind.CLASS


def type_arguments(site: Site[cst.Subscript]) -> list[Site[Any]]:
    indexes = [element.slice for element in site.node.slice]
    return [site.at(index.value) for index in indexes if isinstance(index, cst.Index)]


@query(on_cycle=UNKNOWN)
def _read(site: Site[Any]) -> Value:
    match site.node:
        case cst.SimpleString() | cst.ConcatenatedString():
            text = literal_value(site.node)
            return _quoted(site, text) if isinstance(text, str) else UNKNOWN
        case cst.BinaryOperation(left=left, operator=cst.BitOr(), right=right):
            return merge([promised(site.at(left)), promised(site.at(right))])
        case cst.Subscript(value=generic):
            return _apply(infer.value_of(site.at(generic)), type_arguments(site))
        case cst.Name() | cst.Attribute():
            return _apply(infer.value_of(site), [])
    return UNKNOWN


def _quoted(site: Site[Any], text: str) -> Value:
    """Return the value that an annotation in a string declares."""
    scratch = read_module("", f"({text})", site.module.project).statements
    root = scratch[0].node if len(scratch) == 1 else None
    return promised(site.at(root.value)) if isinstance(root, cst.Expr) else UNKNOWN


def _apply(generic: Value, given: list[Site[Any]]) -> Value:
    """Return an instance of a type, with the given type arguments."""
    definition = generic.site
    if definition and isinstance(definition.node, cst.Subscript | cst.BinaryOperation):
        return promised(definition)  # The name is a type alias.
    items = tuple(map(later, given))
    if generic.kind is Kind.NONE:
        return NONE
    if generic.kind is Kind.CLASS:
        return Value(Kind.INSTANCE, generic.name, generic.scope, items=items)
    if definition and type(definition.node) is cst.Call and last_name(definition.node) == "TypeVar":
        bound, name = argument(definition, None, "bound"), argument(definition, 0)
        spelled = str(literal_value(name.node)) if name else ""
        return Value(Kind.TYPE_VARIABLE, spelled, inner=later(bound) if bound else None)
    if generic.kind is not Kind.EXTERNAL:
        return UNKNOWN
    package, _, short_name = generic.name.rpartition(".")
    if package.partition(".")[0] in _TYPING_MODULES and not short_name.endswith("ExitStack"):
        return _special_form(short_name, items)
    if generic.name in ("asyncio.Future", "asyncio.Task"):
        kind = Kind.FUTURE if generic.name == "asyncio.Future" else Kind.TASK
        return Value(kind, generic.name, inner=items[0] if items else None)
    if generic.name.startswith("unittest.mock."):
        return Value(Kind.ASYNC_MOCK if generic.name.endswith(".AsyncMock") else Kind.UNKNOWN)
    return Value(Kind.INSTANCE, generic.name, items=items)


def _special_form(name: str, items: tuple[Lazy, ...]) -> Value:
    """Return the value for a built-in or `typing` form, such as `list[T]` or `Optional[T]`."""
    if name in _WRAPPERS:
        kind, position = _WRAPPERS[name]
        inner = items[position] if items else None
        listed = items if name in ("tuple", "Tuple", "Generator") else ()
        if name in ("tuple", "Tuple") and len(items) > 1 and items[1]().is_known:
            inner = None
        label = "dict" if name in _MAPPINGS else "async" if name.startswith("Async") else ""
        return Value(kind, label, inner=inner, items=listed)
    if name in ("Union", "Optional"):
        return merge([item() for item in items] + [NONE] * (name == "Optional"))
    if name in ("Annotated", "Final", "ClassVar"):
        return items[0]() if items else UNKNOWN
    if name in ("type", "Type"):
        instance = items[0]() if items else UNKNOWN
        kind = Kind.CLASS if instance.scope else Kind.EXTERNAL
        return (
            Value(kind, instance.name, instance.scope)
            if instance.kind is Kind.INSTANCE
            else UNKNOWN
        )
    if name == "Self":
        return Value(Kind.TYPE_VARIABLE, SELF)
    return UNKNOWN if name in _UNINFORMATIVE else PLAIN


def specialise(
    value: Value, receiver: Value | None, solve: Callable[[str], Value] | None = None
) -> Value:
    """Return a value with `Self` and its type variables replaced by what is known of them."""
    if value.kind is Kind.TYPE_VARIABLE:
        if receiver and receiver.scope:
            if given := members.type_argument(receiver, value.name):
                return specialise(given(), None)
            bound = value.within()
            if value.name == SELF or (bound.scope and members.is_instance(receiver, bound.name)):
                return Value(Kind.INSTANCE, receiver.name, receiver.scope, items=receiver.items)
        return solve(value.name) if solve else UNKNOWN
    if value.inner is None and not value.items:
        return value

    def specialised(lazy: Lazy) -> Lazy:
        return Lazy(lambda: specialise(lazy(), receiver, solve))

    result = value.copy()
    result.inner = specialised(value.inner) if value.inner else None
    result.items = tuple(map(specialised, value.items))
    return result
