"""What happens before and after a statement, and where a name is used."""

import re
from collections.abc import Iterator
from itertools import islice
from keyword import iskeyword
from typing import Any

import libcst as cst

from reactlint.syntax.bindings import in_other_branch
from reactlint.syntax.site import Site, dotted
from reactlint.syntax.tree import WORD, Scope, Statement

# Looking further would make a huge function cost more than its size.
HORIZON = 150

LOOPS = ("for", "while")
_STORED_CALL = re.compile(r"([^\W\d]\w*+)\s*+(?::[^=]*+)?=(?!=|\s*await\b)", re.DOTALL)
_VARIABLE = re.compile(r"(?<![\w.])(?:(?:self|cls)\.)?[^\W\d]\w*+(?![\"=])")


def after(statement: Statement) -> Iterator[Statement]:
    """The statements of the same function that can run once this one, with its block, is over.

    Handlers of an enclosing `try` are left out, as they run only on a failure.
    """
    return filter(None, islice(_after(statement), HORIZON))


def _after(statement: Statement) -> Iterator[Statement | None]:
    """None for each clause that is passed over, so that it counts towards the horizon."""
    for left in (statement, *statement.ancestors()):
        runs_else = left.keyword in (*LOOPS, "try")
        following = left.next if left.keyword != "case" else None
        while following:
            keyword = following.keyword
            is_reached = keyword == "finally" or (keyword == "else" and runs_else)
            if following.opener is left.opener and not is_reached:
                yield None
            else:
                yield following
                yield from () if following.defines else following.inside()
                if keyword in ("return", "raise"):
                    return
            following = following.next


def before(statement: Statement) -> Iterator[Statement]:
    """The statements of the same function that can have run already, latest first."""
    scope, statements = statement.scope, statement.listing
    first = scope.header.index + 1 if scope.header and not scope.folded_end else 0
    for index in range(statement.index - 1, max(first, statement.index - HORIZON) - 1, -1):
        other = statements[index]
        if other.scope is scope and (
            other.parent is statement.parent or not in_other_branch(other, statement)
        ):
            yield other


def enclosing_loop(statement: Statement) -> Statement | None:
    return next((block for block in statement.ancestors() if block.keyword in LOOPS), None)


def with_items(block: Statement) -> list[Site[Any]]:
    node = block.tree.root if block.keyword == "with" else None
    return [Site(item.item, block) for item in node.items] if isinstance(node, cst.With) else []


def enclosing_contexts(statement: Statement) -> Iterator[Site[Any]]:
    """The context managers around a statement, innermost first."""
    for block in statement.ancestors():
        yield from with_items(block)


def variables(code: str) -> set[str]:
    """The plain names and `self.x` paths in masked code."""
    return {name for name in _VARIABLE.findall(code) if not iskeyword(name)}


def shares_variable(statement: Statement, names: set[str]) -> bool:
    return not names.isdisjoint(variables(statement.code))


def words_of(statement: Statement) -> list[str]:
    return WORD.findall(statement.code)


def uses_of(path: str, scope: Scope) -> Iterator[Site[Any]]:
    """Where a name or attribute path is read in a scope and those nested in it."""
    kind = cst.Attribute if "." in path else cst.Name
    for statement in scope.mentioning(path.rpartition(".")[2]):
        for node in statement.tree.nodes(kind):
            if dotted(node) == path and _is_read(site := Site(node, statement)):
                yield site


def is_used_everywhere(name: str, scope: Scope) -> bool:
    """Too often to follow each use; a caller should assume whatever keeps it quiet."""
    return len(scope.mentioning(name.rpartition(".")[2])) > HORIZON


def _is_read(site: Site[Any]) -> bool:
    node, parent = site.node, site.parent
    while parent and isinstance(parent.node, cst.Element | cst.Tuple | cst.List):
        node, parent = parent.node, parent.parent
    match parent.node if parent else None:
        case cst.Attribute(attr=name) | cst.Arg(keyword=name) | cst.Param(name=name):
            return name is not node
        case cst.AnnAssign(target=name) | cst.For(target=name) | cst.CompFor(target=name):
            return name is not node
        case cst.FunctionDef(name=name) | cst.ClassDef(name=name) | cst.NamedExpr(target=name):
            return name is not node
        case cst.AssignTarget() | cst.AsName() | cst.NameItem() | cst.ImportAlias() | cst.Del():
            return False
    return True


def stores_unused_call(statement: Statement) -> bool:
    """`name = f(...)` in a function that never mentions the name again."""
    scope, code = statement.scope, statement.module.code
    found = _STORED_CALL.match(code, statement.start, statement.end)
    if not found or not scope.is_function or found[1][0] == "_" or code[statement.end - 1] != ")":
        return False
    name = found[1]
    end, at = min(statement.end + 4000, scope.offsets[1]), statement.end
    while (at := code.find(name, at + 1, end)) >= 0:
        beyond = code[at + len(name) : at + len(name) + 3]
        if code[at - 1] in " (=[*" and beyond[0] in ".),[\n: (]" and beyond != " = ":
            return False
    for other in scope.mentioning(name):
        is_rebinding = _STORED_CALL.match(other.code) and words_of(other).count(name) == 1
        if other is not statement and not (is_rebinding and words_of(other)[0] == name):
            return False
    return not scope.mentioning("locals")


def dropped_call(statement: Statement) -> Site[cst.Call] | None:
    """The call that a statement makes and then forgets: bare, or stored and never used."""
    node = statement.tree.root
    if not isinstance(node, cst.Expr | cst.Assign | cst.AnnAssign):
        return None
    if type(node.value) is not cst.Call:
        return None
    if type(node) is cst.Assign and len(node.targets) > 1:
        return None
    is_dropped = type(node) is cst.Expr or stores_unused_call(statement)
    return Site(node.value, statement) if is_dropped else None


def step_of(statement: Statement) -> Site[cst.Call] | None:
    """The call of a statement that is only a call, awaited or not."""
    if statement.keyword:
        return None
    node = statement.tree.root
    value = node.value if type(node) is cst.Expr else None
    if type(value) is cst.Await:
        value = value.expression
    elif type(value) is cst.Yield and isinstance(value.value, cst.BaseExpression):
        value = value.value
    return Site(value, statement) if type(value) is cst.Call else None


def assigned_names(statement: Statement) -> set[str]:
    match statement.tree.root if statement.keyword in ("", "with", "for") else None:
        case cst.Assign(targets=targets):
            found = [target.target for target in targets]
        case cst.AnnAssign(target=target) | cst.AugAssign(target=target) | cst.For(target=target):
            found = [target]
        case cst.With(items=items):
            found = [item.asname.name for item in items if item.asname]
        case _:
            return set()
    return {name for node in found for name in variables(Site(node, statement).text)}
