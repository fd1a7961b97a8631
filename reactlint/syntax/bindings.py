"""Which statements bind a name, and which of them can reach a use."""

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
    """By name or attribute path, the statements that are worth parsing to see if they bind it."""
    found: dict[str, list[Statement]] = {}
    code = scope.module._source.code
    for statement in scope.statements:
        for name in _skim(statement, code[statement.start : statement.end]):
            binders = found.setdefault(name, [])
            if not binders or binders[-1] is not statement:
                binders.append(statement)
    return found


def binders_of(scope: Scope, path: str) -> list[Statement]:
    """The statements of a scope that bind a name or attribute path."""
    return [
        line
        for line in bindings(scope).get(path, ())
        if line.defines or line.imports or path in map(dotted, line.tree.targets)
    ]


def _skim(statement: Statement, code: str) -> list[str]:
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
        return [it.binds for it in statement.imports]
    elif keyword in ("with", "except"):
        targets = " ".join(_AFTER_AS.findall(code))
    elif keyword == "for":
        targets = found[0] if (found := _BEFORE_IN.match(code)) else ""
    elif keyword == "case":
        targets = code
    bound = _PATH.findall(targets) if targets else []
    return bound + _WALRUS.findall(code) if ":=" in code else bound


def latest_first(binders: list[Statement], use: Statement) -> Iterator[Statement]:
    """The binders that come before a use, except those in a branch that it does not share."""
    before = bisect_left(binders, use.index, key=lambda binder: binder.index)
    for index in limits.LOOKBACK.first(reversed(range(before))):
        if binders[index].parent is use.parent or not in_other_branch(binders[index], use):
            yield binders[index]


def in_other_branch(one: Statement, other: Statement) -> bool:
    """Whether two statements stand in different arms of one `if` or `match`."""
    for arm in one.ancestors():
        if arm.contains(other):
            return False
        if arm.keyword == "case":
            return any(rival.parent is arm.parent for rival in other.ancestors())
        if arm.opener.keyword == "if" and any(it.opener is arm.opener for it in other.ancestors()):
            return True
    return False


def always_precedes(earlier: Statement, later: Statement | None) -> bool:
    """Whether reaching `later`, or the scope's end, means that `earlier` has run."""
    for block in earlier.ancestors():
        if later and block.contains(later):
            return True
        if block.keyword not in ("with", "try", "finally"):
            return False
    return True


def always_leaves(block: Statement) -> bool:
    """Whether every way through a block ends in `return`, `raise`, `break` or `continue`."""
    body = block.body
    last = body[-1].opener if body else None
    if last is None or last.keyword in ("return", "raise", "break", "continue"):
        return last is not None
    arms = [last, *last.clauses()]
    if last.keyword == "if":
        return arms[-1].keyword == "else" and all(map(always_leaves, arms))
    if last.keyword == "try":
        handlers = [arm for arm in arms if arm.keyword == "except"]
        return any(always_leaves(it) for it in arms if it not in handlers) and all(
            map(always_leaves, handlers)
        )
    if last.keyword == "match":
        return all(map(always_leaves, last.body))
    return last.keyword == "while" or (last.keyword == "with" and always_leaves(last))
