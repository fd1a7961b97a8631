"""Building blocks for fixes. Each replaces only the nodes that change."""

from typing import Any
from unicodedata import east_asian_width

import libcst as cst

from reactlint.authoring.import_order import new_import
from reactlint.authoring.own_waits import own_polling_helper as own_polling_helper
from reactlint.authoring.own_waits import own_wait_for_a_condition as own_wait_for_a_condition
from reactlint.authoring.rule import Change as Change
from reactlint.authoring.wait_helpers import adapt_wait_advice as adapt_wait_advice
from reactlint.authoring.wait_helpers import wait_helpers_of
from reactlint.config.style import style_of
from reactlint.inference.imports import TESTING as TESTING
from reactlint.inference.names import global_value
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.parse import code_for
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Scope, Statement


def replace(site: Site[Any], node: cst.CSTNode) -> Change:
    """Return the edit that puts a new node in place of an old one, whose parentheses stay."""
    return *site.offsets, code_for(node)


def bare(node: cst.BaseExpression) -> cst.BaseExpression:
    return node.with_changes(lpar=(), rpar=())


def can_await(site: Site[Any]) -> bool:
    inside = (type(outer.node) for outer in site.ancestors())
    return site.scope.is_async and {cst.Lambda, cst.GeneratorExp}.isdisjoint(inside)


def has_comment(statement: Statement) -> bool:
    """Return True if there is a comment inside a statement, where an edit could lose it."""
    return any(statement.start < start < statement.end for start, _ in statement.module.comments)


def indent_of(statement: Statement) -> str:
    """Return the text before a statement on its first line."""
    module = statement.module
    return module.text[module.line_starts[statement.line - 1] : statement.start]


def has_own_lines(statement: Statement) -> bool:
    """Return True if a statement shares no line with other code."""
    code = statement.module.code
    rest = code[statement.end : code.index("\n", statement.end)]
    return not (indent_of(statement) + rest).strip(" \t")


def fits(line: str, module: Module) -> bool:
    """Return True if a line is within the project's line length."""
    width = sum(1 + (east_asian_width(character) in "WF") for character in line.expandtabs(4))
    return width <= style_of(module.project, module.folder).line_length


def import_for(user: Statement, package: str, name: str = "") -> tuple[str, list[Change]] | None:
    """Return how `user` can spell a module or one of its names, and the import that this needs.

    The result is None if the name already means something else there.
    """
    module = user.module
    full_name, wanted = (f"{package}.{name}", name) if name else (package, package)
    imports = [*module.by_keyword["import"], *module.by_keyword["from"]]
    imports = [above for above in imports if above.parent is None and above.index < user.index]
    local = [scope for scope in user.scope.outward() if scope.header]
    for spelling in sorted(module.with_aliases([wanted])):
        is_hidden = any(_binds(scope, spelling) for scope in local)
        binders = binders_of(module.scope, spelling)
        if not is_hidden and binders and all(binder in imports for binder in binders):
            value = global_value(module, spelling)
            if value and value.name == full_name:
                return spelling, []
    if global_value(module, wanted) or any(_binds(scope, wanted) for scope in local):
        return None
    source = wait_helpers_of(module) if package == TESTING else package
    return wanted, [new_import(module, source, name)]


def _binds(scope: Scope, name: str) -> bool:
    return bool(binders_of(scope, name)) or name in signature(scope).parameters
