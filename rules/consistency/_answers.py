"""Where a stale answer to a read could change a test's verdict."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Role,
    Site,
    Statement,
    Step,
    can_fail,
    checks_in,
    expected_errors,
    flow,
    last_name,
    only_logs,
    receiver,
    role_of,
    vocabulary,
)

_ASK_FOR_A_TYPE = ("isinstance", "assertIsInstance", "hasattr", "type", "callable")


def check_of(read: Step, also_writes: bool = False) -> Statement | None:
    """The answer is followed out of helpers and wrappers, until it reaches a check or is lost."""
    outermost = read.path[0].statement
    if expected := errors_expected_of(read):
        return outermost if any(name in vocabulary.NOT_FOUND for name in expected) else None
    if also_writes:
        return next((line for line in flow.after(outermost) if checks_in(line)), None)
    for call in reversed(read.path):
        end = _end_of(call)
        if end is None or not _hands_back(end):
            return end
    return outermost if role_of(outermost.scope) is Role.SET_UP else None


def errors_expected_of(step: Step) -> list[str]:
    return [name for call in step.path for name in expected_errors(call.statement)]


def _end_of(call: Site[cst.Call]) -> Statement | None:
    """The first check in its function that the result reaches, or else a `return` or `yield`."""
    statement, owner = call.statement, receiver(call)
    # An assertion in the product states an invariant, and gives no verdict.
    can_check = call.module.project.is_test_code(call.module.path)
    reloads = call.is_dropped and last_name(call.node) in vocabulary.RELOADING
    holders = set(owner.variables if owner and reloads else ())
    returned = None
    for line in (statement, *statement.inside(), *flow.after(statement)):
        uses = [call] if line is statement else _uses(line, holders)
        if not any(map(_looks_at_the_content, uses)):
            holders -= _replaced_by(line)
        elif line.keyword == "while":
            break  # It was only a poll's first try.
        elif _hands_back(line):
            returned = line
        elif can_check and _is_a_check(line):
            return line
        else:
            holders |= line.binds | _filled_by(line, call)
    return returned


def _hands_back(line: Statement) -> bool:
    return line.keyword == "return" or line in line.scope.yields


def _uses(line: Statement, holders: set[str]) -> list[Site[Any]]:
    if line.defines or not line.mentions(holders):
        return []
    parts = (*Site.of(line).find(cst.Name), *Site.of(line).find(cst.Attribute))
    return [it for it in parts if it.path in holders and it.path in line.reads]


def _looks_at_the_content(use: Site[Any]) -> bool:
    """`isinstance(answer, T)` and `answer.usage` are the same however stale it is."""
    for outer in use.ancestors():
        match outer.node:
            case cst.Call() if last_name(outer.node) in _ASK_FOR_A_TYPE:
                return False
            case (
                cst.Attribute(attr=cst.Name(key))
                | cst.Subscript(slice=[cst.SubscriptElement(cst.Index(cst.SimpleString(key)))])
            ) if key in vocabulary.METADATA:
                return False
    return True


def _is_a_check(line: Statement) -> bool:
    if line.keyword in ("if", "elif"):
        return can_fail(it for block in (line, *line.clauses()) for it in block.inside())
    return any(not check.only_narrows_a_type for check in checks_in(line))


def _replaced_by(line: Statement) -> set[str]:
    targets = line.node.targets if line.binds and type(line.node) is cst.Assign else ()
    return {Site(it.target, line).path for it in targets}


def _filled_by(line: Statement, read: Site[cst.Call]) -> frozenset[str]:
    """`names` of `names.append(hit.name)`."""
    step = flow.step_of(line)
    owner = receiver(step) if step and step != read and not only_logs(step) else None
    return owner.variables if owner else frozenset()
