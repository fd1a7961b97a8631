"""Answers the questions about libcst nodes that need nothing but the nodes."""

import dataclasses
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import libcst as cst

STATEMENTS = (
    cst.BaseSmallStatement, cst.BaseCompoundStatement, cst.Decorator, cst.Else, cst.Finally,
    cst.ExceptHandler, cst.ExceptStarHandler, cst.MatchCase,
)  # fmt: skip
COMPREHENSIONS = (cst.ListComp, cst.SetComp, cst.GeneratorExp, cst.DictComp, cst.StarredDictComp)
NOT_CONSTANT = object()

_KEYWORD_CONSTANTS = {"None": None, "True": True, "False": False}
_LAYOUT = frozenset(
    """asynchronous colon comma dot equal first_colon lbrace lbracket leading_lines
    lines_after_decorators lpar operator rbrace rbracket rpar second_colon semicolon
    trailing_comma""".split()
)
_LONGEST_PATH = 400
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")


def dotted(node: cst.CSTNode | None) -> str:
    """Return `a.b.c` for a chain of plain names, and an empty string for any other node."""
    if type(node) is cst.Name:
        return node.value
    if type(node) is cst.Attribute and (base := dotted(node.value)):
        return f"{base}.{node.attr.value}"
    return ""


@lru_cache(maxsize=8192)
def of_path(path: str) -> cst.Name | cst.Attribute | None:
    """Return the node for a dotted name. This is ten times as fast as parsing the name."""
    base, dot, name = path.rpartition(".")
    if not name.isidentifier() or len(path) > _LONGEST_PATH:
        return None
    owner = of_path(base) if dot else None
    return cst.Attribute(owner, cst.Name(name)) if owner else None if dot else cst.Name(name)


def last_name(node: cst.CSTNode | None) -> str:
    """Return the last name in an expression, which is `c` for both `a.b.c` and `a().c(x)`."""
    if type(node) is cst.Call:
        node = node.func
    if type(node) is cst.Attribute:
        node = node.attr
    return node.value if type(node) is cst.Name else ""


@cache
def _child_fields(kind: Any) -> list[str]:
    """Return the fields of a node type that may hold child nodes, in reverse order.

    A header's block is left out. It is a placeholder, and the real block is made of other
    statements.
    """
    if kind in (cst.Name, cst.SimpleString, cst.Integer, cst.Float):
        return []
    skipped = _LAYOUT.union(_BLOCKS) if issubclass(kind, STATEMENTS) else _LAYOUT
    names = [field.name for field in reversed(dataclasses.fields(kind))]
    return [name for name in names if name not in skipped and "whitespace" not in name]


def parents_below(root: cst.CSTNode) -> dict[cst.CSTNode, cst.CSTNode | None]:
    """Return the parent of every node at or below `root`, in source order with parents first."""
    parents: dict[cst.CSTNode, cst.CSTNode | None] = {}
    pending: list[tuple[cst.CSTNode, cst.CSTNode | None]] = [(root, None)]
    while pending:
        node, parents[node] = pending.pop()
        for field in _child_fields(type(node)):
            child = getattr(node, field)
            if type(child) in (tuple, list):
                pending += [(item, node) for item in reversed(child)]
            elif hasattr(child, "deep_clone"):
                pending.append((child, node))
    return parents


def literal_value(node: cst.CSTNode | None) -> object:
    """Return the value of a number, a string, `None`, `True` or `False`, or else `NOT_CONSTANT`."""
    if type(node) is cst.Name:
        return _KEYWORD_CONSTANTS.get(node.value, NOT_CONSTANT)
    if type(node) is cst.ConcatenatedString and isinstance(node.left, cst.TemplatedString):
        return NOT_CONSTANT
    if isinstance(node, cst.BaseNumber | cst.SimpleString | cst.ConcatenatedString):
        try:
            with warnings.catch_warnings(action="ignore"):  # Bad escape sequences would warn.
                value = node.evaluated_value  # type: ignore[union-attr]
        except (SyntaxError, ValueError, cst.CSTLogicError):
            return NOT_CONSTANT
        return NOT_CONSTANT if value is None else value
    return NOT_CONSTANT


@lru_cache(maxsize=8192)
def shape_of(root: cst.CSTNode) -> tuple[object, ...]:
    """Return a key for code that ignores layout, parentheses and the spelling of literals."""
    parts: list[object] = []
    depths: dict[cst.CSTNode | None, int] = {None: 0}
    for node, parent in parents_below(root).items():
        if parent not in depths:
            continue
        literal = literal_value(node)
        if literal is not NOT_CONSTANT:
            parts.append((depths[parent], literal))
            continue
        depths[node] = depths[parent] + 1
        is_text = isinstance(node, cst.Name | cst.FormattedStringText | cst.TemplatedStringText)
        word = node.value if is_text else ""  # type: ignore[attr-defined]
        operator = type(getattr(node, "operator", None))
        parts.append((depths[parent], type(node), operator, word))
    return tuple(parts)


def _unpacked(target: cst.CSTNode) -> Iterator[cst.CSTNode]:
    if isinstance(target, cst.Tuple | cst.List):
        for element in target.elements:
            yield from _unpacked(element.value)
    else:
        yield target


def targets_among(parents: dict[cst.CSTNode, cst.CSTNode | None]) -> Iterator[cst.CSTNode]:
    """Yield the names, attributes and items that are assigned to, outside comprehensions."""
    for node in parents:
        if isinstance(
            node, cst.AssignTarget | cst.AnnAssign | cst.AugAssign | cst.NamedExpr | cst.For
        ):
            yield from _unpacked(node.target)
        elif isinstance(node, cst.AsName | cst.MatchAs | cst.MatchStar) and node.name:
            yield from _unpacked(node.name)


def variable_of(node: cst.CSTNode) -> str:
    """Return the name, or the attribute of `self`, that starts a chain of attributes and items."""
    while isinstance(node, cst.Attribute | cst.Subscript):
        if type(node) is cst.Attribute and dotted(node.value) in ("self", "cls"):
            return dotted(node)
        node = node.value
    return dotted(node)


def is_variable(node: cst.CSTNode, parent: cst.CSTNode | None) -> bool:
    """Return True if a name is a variable, rather than an attribute, a keyword or a definition."""
    match parent:
        case cst.Attribute(attr=name) | cst.Arg(keyword=name) | cst.Param(name=name):
            return name is not node
        case cst.FunctionDef(name=name) | cst.ClassDef(name=name):
            return name is not node
    return not isinstance(parent, cst.NameItem | cst.ImportAlias)


def variables_among(parents: dict[cst.CSTNode, cst.CSTNode | None]) -> dict[cst.CSTNode, str]:
    """Return the variable for each node that is a plain name or has the form `self.x`."""
    found = {}
    for node, parent in parents.items():
        if (
            type(node) is cst.Name
            and node.value not in _KEYWORD_CONSTANTS
            and is_variable(node, parent)
        ):
            is_owner = node.value in ("self", "cls") and type(parent) is cst.Attribute
            whole = parent if is_owner and parent else node
            found[whole] = dotted(whole)
    return found
