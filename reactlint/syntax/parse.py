"""Parses one statement with libcst, and indexes the resulting nodes."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

from reactlint.syntax import nodes

MAX_CHAIN_TOKENS = 700  # Python 3.12 caps recursion through C not far above this.
# Some odd spellings end in a TypeError, and a lone surrogate in a ValueError.
PARSER_ERRORS = (
    cst.ParserSyntaxError,
    cst.CSTValidationError,
    cst.CSTLogicError,
    TypeError,
    ValueError,
)

# A header or a clause does not parse alone, so it gets the shortest prefix and suffix that work.
_SURROUNDINGS = {
    "@": ("", "\ndef _():pass"),
    "case": ("match _:\n ", "pass"),
    "elif": ("if _:pass\n", "pass"),
    "else": ("if _:pass\n", "pass"),
    "except": ("try:pass\n", "pass"),
    "finally": ("try:pass\n", "pass"),
    "match": ("", "\n case _:pass"),
    "try": ("", "pass\nfinally:pass"),
    **dict.fromkeys(["class", "def", "for", "if", "while", "with"], ("", "pass")),
}
_CHAIN_TOKEN = re.compile(r'\w+|"+|\S|\n')
_PRINTER = cst.Module([])
_validate_concatenation = cst.ConcatenatedString._validate


def _accept_adjacent_t_strings(node: Any) -> None:
    """Validate a concatenation, but allow `t"a" t"b"`, which libcst parses and then rejects."""
    if not (isinstance(node.left, cst.TemplatedString) and type(node.right) is cst.TemplatedString):
        _validate_concatenation(node)


cst.ConcatenatedString._validate = _accept_adjacent_t_strings  # type: ignore[method-assign, assignment]


class Tree:
    """The libcst nodes of one statement. Statements with the same text share a tree."""

    def __init__(self, whole: Any, root: cst.CSTNode, prefix: str, text: str) -> None:
        self._whole, self._prefix, self._text = whole, prefix, text
        self.root = root

    @cached_property
    def parents(self) -> dict[cst.CSTNode, cst.CSTNode | None]:
        """Return the parent of every node, in source order with parents first."""
        return nodes.parents_below(self.root)

    @cached_property
    def _by_type(self) -> dict[type, list[Any]]:
        found: dict[type, list[Any]] = {}
        for node in self.parents:
            found.setdefault(type(node), []).append(node)
        return found

    def find(self, kind: type) -> list[Any]:
        return self._by_type.get(kind, [])

    @cached_property
    def opens_a_scope(self) -> bool:
        """Return True if the statement contains a lambda or a comprehension."""
        return cst.Lambda in self._by_type or cst.CompFor in self._by_type

    @property
    def awaits(self) -> bool:
        """Return True if the statement contains an `await` or an async comprehension."""
        return bool(self.find(cst.Await)) or any(
            loop.asynchronous for loop in self.find(cst.CompFor)
        )

    @property
    def is_placeholder(self) -> bool:
        """Return True if the statement is `...`, or a docstring in several parts."""
        value = self.root.value if type(self.root) is cst.Expr else None
        return isinstance(value, cst.Ellipsis | cst.ConcatenatedString)

    @cached_property
    def targets(self) -> list[cst.CSTNode]:
        return list(nodes.targets_among(self.parents))

    @cached_property
    def variables(self) -> dict[cst.CSTNode, str]:
        return nodes.variables_among(self.parents)

    @cached_property
    def reads(self) -> frozenset[str]:
        written = () if type(self.root) is cst.AugAssign else self.targets
        return frozenset(name for node, name in self.variables.items() if node not in written)

    @cached_property
    def binds(self) -> frozenset[str]:
        return frozenset(filter(None, map(nodes.variable_of, self.targets)))

    @cached_property
    def _positions(self) -> Mapping[cst.CSTNode, CodeRange]:
        wrapper = MetadataWrapper(cst.Module([self._whole]), unsafe_skip_copy=True)
        return wrapper.resolve(PositionProvider)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self._prefix + self._text))]

    def offsets(self, node: cst.CSTNode) -> tuple[int, int]:
        """Return the start and the end of a node, counted from the start of the statement."""
        at, starts, shift = self._positions[node], self._line_starts, len(self._prefix)
        return (
            starts[at.start.line - 1] + at.start.column - shift,
            starts[at.end.line - 1] + at.end.column - shift,
        )


def surrounded(keyword: str, text: str) -> str:
    """Return the smallest valid source that holds a statement or a block's header."""
    prefix, suffix = _SURROUNDINGS.get(keyword, ("", ""))
    return f"{prefix}{text}{suffix}\n"


@lru_cache(maxsize=8192)
def parse(keyword: str, text: str) -> Tree | None:
    """Return the tree of one statement, or None if it is not valid Python."""
    prefix, _ = _SURROUNDINGS.get(keyword, ("", ""))
    try:
        whole: Any = cst.parse_statement(surrounded(keyword, text))
    except PARSER_ERRORS:
        return None
    match keyword:
        case "@":
            root = whole.decorators[0]
        case "case":
            root = whole.cases[0]
        case "elif" | "else":
            root = whole.orelse
        case "except":
            root = whole.handlers[0]
        case "finally":
            root = whole.finalbody
        case _:
            root = whole.body[0] if isinstance(whole, cst.SimpleStatementLine) else whole
    return Tree(whole, root, prefix, text)


def parse_bounded(keyword: str, text: str, code: str) -> Tree | None:
    """Return the tree of one statement, or None if it is invalid or too long to parse safely.

    `code` is the text with its strings and comments blanked.
    """
    return None if chain_is_too_long(code) else parse(keyword, text)


def why_unparsed(code: str) -> str:
    """Return the reason for which `parse_bounded` gave no tree."""
    too_long = f"an expression is longer than the limit of {MAX_CHAIN_TOKENS} tokens"
    return too_long if chain_is_too_long(code) else "invalid syntax"


def chain_is_too_long(code: str) -> bool:
    """Return True if a chain such as `a + b + …` or `a.b().c()…` would crash libcst.

    libcst recurses once for each link, so a long chain overflows its stack.
    """
    if len(code) <= MAX_CHAIN_TOKENS:
        return False
    length, outer = 0, [0]
    for token in _CHAIN_TOKEN.findall(code.replace("\\\n", " ")):
        length += 1
        if token in "([{":
            outer.append(length)
        elif token in ")]}" and len(outer) > 1:
            length = outer.pop()
        elif token == "\n":
            length = length - 1 if len(outer) > 1 else 0
        elif token == ",":
            length = outer[-1]
        elif token == "lambda":
            outer[-1] += 1  # Its commas do not end the chain.
        if length > MAX_CHAIN_TOKENS:
            return True
    return False


@lru_cache(maxsize=4096)
def code_for(node: cst.CSTNode) -> str:
    return _PRINTER.code_for_node(node)
