"""What happens before and after a statement, and where a name is used."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis.references import references, references_from_tests
from reactlint.base import limits
from reactlint.syntax.bindings import in_other_branch as in_other_branch
from reactlint.syntax.nodes import dotted, is_variable, last_name
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

LOOPS = ("for", "while")


def after(statement: Statement) -> Iterator[Statement]:
    """The statements of the same function that can run once this one, with its block, is over.

    Handlers of an enclosing `try` are left out, as they run only on a failure.
    """
    return filter(None, limits.HORIZON.first(_after(statement)))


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
    for index in limits.HORIZON.first(reversed(range(first, statement.index))):
        other = statements[index]
        if other.scope is scope and (
            other.parent is statement.parent or not in_other_branch(other, statement)
        ):
            yield other


def enclosing_loop(statement: Statement) -> Statement | None:
    return next((block for block in statement.ancestors() if block.keyword in LOOPS), None)


def with_items(block: Statement) -> list[Site[Any]]:
    node = block.node if block.keyword == "with" else None
    return [Site(item.item, block) for item in node.items] if isinstance(node, cst.With) else []


def enclosing_contexts(statement: Statement) -> Iterator[Site[Any]]:
    """The context managers around a statement, innermost first."""
    for block in statement.ancestors():
        yield from with_items(block)


def callers(function: Scope) -> list[Statement]:
    """The first that mention it: in its module, or else in the tests around a support module."""
    return [it.statement for it in references(function) or references_from_tests(function)]


def uses_of(path: str, scope: Scope) -> Iterator[Site[Any]]:
    """Where a name or attribute path is read in a scope and those nested in it."""
    kind = cst.Attribute if "." in path else cst.Name
    for statement in scope.mentioning(path.rpartition(".")[2]):
        for node in statement.tree.find(kind):
            if dotted(node) == path and _is_read(site := Site(node, statement)):
                yield site


def is_used_everywhere(name: str, scope: Scope) -> bool:
    """Too often to follow each use; a caller should assume whatever keeps it quiet."""
    return limits.HORIZON.is_passed_by(len(scope.mentioning(name.rpartition(".")[2])))


def _is_read(site: Site[Any]) -> bool:
    parent = site.parent
    outer = parent.node if parent else None
    is_written = site.node in site.statement.tree.targets and type(outer) is not cst.AugAssign
    return is_variable(site.node, outer) and not is_written and site.statement.keyword != "del"


def dropped_call(statement: Statement) -> Site[cst.Call] | None:
    """The call that a statement makes and then forgets: bare, or stored and never used."""
    match statement.node:
        case cst.Expr(cst.Call() as call):
            return Site(call, statement)
        case cst.Assign([cst.AssignTarget(cst.Name(name))], cst.Call() as call) | cst.AnnAssign(
            cst.Name(name), value=cst.Call() as call
        ) if not _is_kept(name, statement.scope):
            return Site(call, statement)
    return None


def _is_kept(name: str, scope: Scope) -> bool:
    if not scope.is_function or name.startswith("_") or scope.mentioning("locals"):
        return True
    return any(line.keyword or name in line.reads for line in scope.mentioning(name))


def leads_to(statement: Statement, variables: frozenset[str]) -> Iterator[Statement]:
    """The later statements that use one of the variables, or something that is made from them."""
    for line in after(statement):
        if line.mentions(variables):
            yield line
            variables |= line.binds


def step_of(statement: Statement) -> Site[cst.Call] | None:
    """The call of a statement that is only a call, awaited or not."""
    if statement.keyword:
        return None
    node = statement.node
    value = node.value if type(node) is cst.Expr else None
    if type(value) is cst.Await:
        value = value.expression
    elif type(value) is cst.Yield and isinstance(value.value, cst.BaseExpression):
        value = value.value
    return Site(value, statement) if type(value) is cst.Call else None


def skips(statement: Statement) -> bool:
    """`pytest.skip()`, `self.skipTest()` and their kin."""
    step = step_of(statement)
    return step is not None and last_name(step.node) in ("skip", "skipTest", "xfail")
