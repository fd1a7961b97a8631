"""Splits a function's header, so that libcst parses only the parameter that is asked about."""

import re
from typing import Any, NamedTuple

import libcst as cst

from reactlint.base.query import query
from reactlint.syntax.parse import parse_bounded
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

_PUNCTUATION = re.compile(r"[(\[{}\]),]|\blambda\b[^:]*:")
_NAMED = re.compile(r"\s*(\*{0,2})\s*(\w*)")


class Parameter(NamedTuple):
    name: str
    star: str
    is_positional: bool
    header: Statement
    start: int
    end: int

    @property
    def has_default(self) -> bool:
        code = self.header.module._source.code[self.start : self.end]
        return "=" in code and ("(" not in code.partition("=")[0] or self.default is not None)

    @property
    def annotation(self) -> Site[Any] | None:
        node = self._parsed(":")
        return Site(node.annotation.annotation, self.header) if node and node.annotation else None

    @property
    def default(self) -> Site[Any] | None:
        node = self._parsed("=")
        return Site(node.default, self.header) if node and node.default else None

    def _parsed(self, needs: str) -> cst.Param | None:
        """Return the parameter's node, or None without parsing if its code lacks `needs`."""
        source = self.header.module._source
        code = source.code[self.start : self.end]
        if needs not in code:
            return None
        text = source.text[
            self.start + len(code) - len(code.lstrip()) : self.start + len(code.rstrip())
        ]
        tree = parse_bounded("def", f"def _({text}):", code)
        return (
            next(iter(tree.root.params.params), None)
            if tree and isinstance(tree.root, cst.FunctionDef)
            else None
        )


class Signature(NamedTuple):
    parameters: dict[str, Parameter]
    end: int
    """The offset just after the closing parenthesis."""

    @property
    def positional(self) -> list[str]:
        return [parameter.name for parameter in self.parameters.values() if parameter.is_positional]


@query()
def signature(function: Scope) -> Signature:
    """Return the parameters of a function. A class or a module has none."""
    header, code = function.header, function.module._source.code
    parameters: dict[str, Parameter] = {}
    if header is None or not function.is_function:
        return Signature(parameters, 0)
    depth, start, is_positional = 0, None, True
    for token in _PUNCTUATION.finditer(code, function.name_offsets[1], header.end):
        char = token[0]
        if start and depth == 1 and char in ",)" and (named := _NAMED.match(code, start)):
            star, name = named.groups()
            is_positional = is_positional and not star
            if name:
                parameters[name] = Parameter(
                    name, star, is_positional, header, start, token.start()
                )
            start = token.end()
            if char == ")":
                return Signature(parameters, start)
        depth += (char in "([{") - (char in ")]}")
        if char == "(" and depth == 1:
            start = token.end()
    return Signature(parameters, header.end)


def return_annotation(function: Scope) -> Site[Any] | None:
    header, source = function.header, function.module._source
    if header is None or source.code.find("->", header.start, header.end) < 0:
        return None
    rest = slice(signature(function).end, header.end)
    tree = parse_bounded("def", f"def _(){source.text[rest]}", source.code[rest])
    returns = tree.root.returns if tree and isinstance(tree.root, cst.FunctionDef) else None
    return Site(returns.annotation, header) if returns else None
