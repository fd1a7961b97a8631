"""Building blocks for fixes. Each replaces only the nodes that change."""

import os
import re
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.analysis.reach import reaches
from reactlint.base.query import query
from reactlint.config.layout import upward
from reactlint.config.project import Project
from reactlint.inference.names import global_value
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.parse import code_for
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Scope, Statement

Change = tuple[int, int, str]

TESTING = "reactlint.testing"

# A requirement, not `[tool.reactlint]`, a comment or a command line.
_REQUIREMENT = re.compile(
    r"""(?imx) ^[^\#\n]*["']reactlint(\[[\w,\ -]*\])?\ *([<>=!~@;][^"'\n]*)?["']
      | ^\s*(\w+\ *=\ *)?reactlint(\[[\w,\ -]*\])?\ *([<>=!~@;\#].*)?\r?$
      | ^[^\#\n]*\#egg=reactlint\b"""
)
_DECLARES_DEPENDENCIES = re.compile(r"pyproject\.toml|setup\.(py|cfg)|.*requirements.*\.(txt|in)")


def replace(site: Site[Any], node: cst.CSTNode) -> Change:
    """The edit that puts a new node in place of an old one, whose parentheses stay."""
    return *site.offsets, code_for(node)


def bare(node: cst.BaseExpression) -> cst.BaseExpression:
    return node.with_changes(lpar=(), rpar=())


def can_await(site: Site[Any]) -> bool:
    inside = (type(outer.node) for outer in site.ancestors())
    return site.scope.is_async and {cst.Lambda, cst.GeneratorExp}.isdisjoint(inside)


def has_comment(statement: Statement) -> bool:
    """Within it, where an edit could lose it."""
    return any(statement.start < start < statement.end for start, _ in statement.module.comments)


def may_import_testing(module: Module) -> bool:
    """Only the project's own word counts: a hook's environment always holds reactlint."""
    return _depends_on_reactlint(module.project, module.folder) or reaches(module, "reactlint")


def noting_the_dependency(advice: str, module: Module) -> str:
    """For advice that names `reactlint.testing`."""
    note = " (add reactlint to the test dependencies to use it)"
    return advice if may_import_testing(module) else advice + note


@query()
def _depends_on_reactlint(project: Project, start: str) -> bool:
    paths = []
    for folder in upward(start, project.layout.workspace):
        names = project.listing(folder)
        paths += [os.path.join(folder, it) for it in names if _DECLARES_DEPENDENCIES.fullmatch(it)]
        if "requirements/" in names:
            below = os.path.join(folder, "requirements")
            paths += [os.path.join(below, it) for it in project.listing(below) if it[-1] != "/"]
    texts = (project.read(path).decode("utf-8-sig", "replace") for path in sorted(paths))
    return any("reactlint" in text and _REQUIREMENT.search(text) for text in texts)


def import_for(user: Statement, package: str, name: str = "") -> tuple[str, list[Change]] | None:
    """How `user` can spell a module or one of its names, and the import that this needs.

    None where the spelling is taken by something else.
    """
    module = user.module
    if package == TESTING and not may_import_testing(module):
        return None
    full_name, wanted = (f"{package}.{name}", name) if name else (package, package)
    imports = [*module.by_keyword["import"], *module.by_keyword["from"]]
    imports = [line for line in imports if line.parent is None and line.index < user.index]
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
    return wanted, [_new_import(module, imports, package, name)]


def _binds(scope: Scope, name: str) -> bool:
    return bool(binders_of(scope, name)) or name in signature(scope).parameters


def _is_import_or_docstring(line: Statement) -> bool:
    return bool(line.imports) or line.does_nothing


def _new_import(module: Module, imports: list[Statement], package: str, name: str) -> Change:
    for line in imports:
        first = line.imports[0] if line.imports and not line.code.endswith((")", "*")) else None
        if name and first and first.member and (first.level, first.module) == (0, package):
            return line.end, line.end, f", {name}"
    text = f"from {package} import {name}\n" if name else f"import {package}\n"
    preamble = list(takewhile(_is_import_or_docstring, module.statements))
    if preamble:
        at = module.code.index("\n", preamble[-1].end) + 1
        return at, at, text
    # Below a shebang, a coding cookie or a licence; above a comment that belongs to the code.
    header = re.match(r"(#.*\n)+(?=\n)|(#!.*\n)?(#.*coding[:=].*\n)?", module.text)
    at = header.end() if header else 0
    return at, at, text
