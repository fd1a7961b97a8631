"""Says how a loop or another block is entered and left, as far as its syntax shows."""

import libcst as cst

from reactlint.syntax.nodes import literal_value
from reactlint.syntax.tree import Statement

LOOPS = ("for", "while")


def enclosing_loop(statement: Statement) -> Statement | None:
    """Return the innermost loop around a statement."""
    return next((block for block in statement.ancestors() if block.keyword in LOOPS), None)


def exits_of(loop: Statement) -> list[Statement]:
    """Return the `return` and `break` statements that end a loop."""
    return [
        statement
        for statement in loop.inside()
        if statement.keyword == "return"
        or (statement.keyword == "break" and enclosing_loop(statement) is loop)
    ]


def has_a_break(loop: Statement) -> bool:
    """Return True if a `break` ends this loop, and not an inner one."""
    return any(statement.keyword == "break" for statement in exits_of(loop))


def is_always_entered(block: Statement) -> bool:
    """Return True for `while True` and `case _`."""
    match block.node if block.keyword in ("while", "case") else None:
        case cst.While(test=test):
            return literal_value(test) in (True, 1)
        case cst.MatchCase(pattern=cst.MatchAs(pattern=None), guard=None):
            return True
    return False


def always_leaves(block: Statement) -> bool:
    """Return True if a block always ends in `return`, `raise`, `break` or `continue`."""
    body = block.body
    last = body[-1].opener if body else None
    if last is None or last.keyword in ("return", "raise", "break", "continue"):
        return last is not None
    arms = [last, *last.clauses()]
    if last.keyword == "if":
        return arms[-1].keyword == "else" and all(map(always_leaves, arms))
    if last.keyword == "try":
        handlers = [arm for arm in arms if arm.keyword == "except"]
        return any(always_leaves(arm) for arm in arms if arm not in handlers) and all(
            map(always_leaves, handlers)
        )
    if last.keyword == "match":
        return any(map(is_always_entered, last.body)) and all(map(always_leaves, last.body))
    if last.keyword == "while":
        return is_always_entered(last) and not has_a_break(last)
    return last.keyword == "with" and always_leaves(last)
