"""Finds the statements that bind a name, and those of them that can reach a use."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.syntax.nodes import dotted
from reactlint.syntax.tree import Scope, Statement

_PATH = re.compile(r"[^\W\d][\w.]*")
_TARGETS = re.compile(r"[\w.]+(?=\s*:)|(?:(?:\([^=]*|[^=(]+(?:,\s*\([^=]*)?)=(?!=))+")
_AFTER_AS = re.compile(r"\bas\b\s*([\w.]+|[(\[].*?[)\]])", re.DOTALL)
_BEFORE_IN = re.compile(r".*?\bin\b", re.DOTALL)
_WALRUS = re.compile(r"(\w+)\s*:=")


@query()
def bindings(scope: Scope) -> dict[str, list[Statement]]:
    """Return the statements that may bind each name or attribute path in a scope.

    This only searches the text. `binders_of` parses the candidates to confirm them.
    """
    found: dict[str, list[Statement]] = {}
    code = scope.module._source.code
    for statement in scope.statements:
        for name in _candidate_names(statement, code[statement.start : statement.end]):
            binders = found.setdefault(name, [])
            if not binders or binders[-1] is not statement:
                binders.append(statement)
    return found


def binders_of(scope: Scope, path: str) -> list[Statement]:
    """Return the statements of a scope that bind a name or attribute path."""
    return [
        statement
        for statement in bindings(scope).get(path, ())
        if statement.defines or statement.imports or path in map(dotted, statement.tree.targets)
    ]


def _candidate_names(statement: Statement, code: str) -> list[str]:
    """Return the names that a statement may bind, found without parsing it."""
    keyword, targets = statement.keyword, ""
    if not keyword:
        name, equals, rest = code.partition(" = ")
        if equals and name.isidentifier() and " = " not in rest and ":=" not in rest:
            return [name]
        if ("=" in code or ":" in code) and (found := _TARGETS.match(code)):
            targets = found[0]
    elif statement.defines:
        return [statement.defines.name]
    elif keyword in ("from", "import"):
        return [import_.binds for import_ in statement.imports]
    elif keyword in ("with", "except"):
        targets = " ".join(_AFTER_AS.findall(code))
    elif keyword == "for":
        targets = found[0] if (found := _BEFORE_IN.match(code)) else ""
    elif keyword == "case":
        targets = code
    bound = _PATH.findall(targets) if targets else []
    return bound + _WALRUS.findall(code) if ":=" in code else bound


def latest_first(binders: list[Statement], use: Statement) -> Iterator[Statement]:
    """Yield the binders before a use, latest first, except those in another branch."""
    before = bisect_left(binders, use.index, key=lambda binder: binder.index)
    for index in limits.LOOKBACK.first(reversed(range(before))):
        if binders[index].parent is use.parent or not in_other_branch(binders[index], use):
            yield binders[index]


def in_other_branch(one: Statement, other: Statement) -> bool:
    """Return True if two statements are in different branches of one `if` or `match`."""
    for arm in one.ancestors():
        if arm.contains(other):
            return False
        if arm.keyword == "case":
            return any(enclosing.parent is arm.parent for enclosing in other.ancestors())
        if arm.opener.keyword == "if" and any(
            block.opener is arm.opener for block in other.ancestors()
        ):
            return True
    return False


def always_precedes(earlier: Statement, later: Statement | None) -> bool:
    """Return True if `earlier` has always run by the time `later` or the scope's end is reached."""
    for block in earlier.ancestors():
        if later and block.contains(later):
            return True
        if block.keyword not in ("with", "try", "finally"):
            return False
    return True
