"""Find the check whose outcome a stale read could change."""

from itertools import chain, takewhile

import libcst as cst

from reactlint.api import (
    Claim,
    Outcome,
    Relation,
    Role,
    Site,
    Statement,
    Step,
    checks_in,
    claims_in,
    effects,
    expected_errors,
    flow,
    last_name,
    outcome_after,
    receiver,
    role_of,
    vocabulary,
)

_TYPE_CHECKS = ("isinstance", "assertIsInstance", "hasattr", "type", "callable")


def check_of(read: Step, also_writes: bool = False) -> Statement | None:
    """Return the check that uses a read's result, or None.

    The result is followed out of helpers and wrappers.
    """
    outermost = read.path[0].statement
    if expected := errors_expected_of(read):
        return outermost if any(name in vocabulary.NOT_FOUND for name in expected) else None
    if also_writes:
        return next(filter(checks_in, flow.after(outermost)), None)
    for call in reversed(read.path):
        users = _users_of_result(call)
        # An assertion in the product states an invariant. It is not one of the test's checks.
        is_test_code = call.module.project.is_test_code(call.module.path)
        if is_test_code and (check := next(filter(_checks_content, users), None)):
            return check
        if not any(user.keyword == "return" or user in user.scope.yields for user in users):
            return None
    return outermost if role_of(outermost.scope) is Role.SET_UP else None


def errors_expected_of(step: Step) -> list[str]:
    """Return the errors that `raises` expects around a call or the calls that lead to it."""
    return [name for call in step.path for name in expected_errors(call.statement)]


def _users_of_result(call: Site[cst.Call]) -> list[Statement]:
    """Return the statements that use a call's result, up to a loop that polls for a better one."""
    statement, owner = call.statement, receiver(call)
    variables = frozenset() if call.is_dropped else flow.written_by(statement)
    if owner and call.is_dropped and last_name(call.node) in vocabulary.RELOADING:
        variables = owner.variables  # `boat.refresh()` puts the result into `boat`.
    users = chain([statement], flow.leads_to(statement, variables, with_block=True))
    return list(takewhile(lambda user: user.keyword != "while", users))


def _checks_content(statement: Statement) -> bool:
    """Return True if the statement asserts on the content of a result, or fails because of it."""
    if statement.keyword in ("if", "elif"):
        branches = (flow.edges_into(statement), flow.edges_around(statement))
        is_guard = Outcome.MUST_FAIL in map(outcome_after, branches)
        claims = claims_in(Site(statement.node.test, statement)) if is_guard else []
    else:
        actions = effects.actions_in(statement) if checks_in(statement) else []
        claims = [claim for action in actions for claim in effects.claims_of(action)]
    return any(map(_is_about_content, claims))


def _is_about_content(claim: Claim) -> bool:
    """Return False for `isinstance(answer, T)` and `answer.usage`, which no lag can change."""
    subject = claim.subject
    if type(subject.node) is cst.BooleanOperation:
        operands = (subject.at(subject.node.left), subject.at(subject.node.right))
        return any(_is_about_content(part) for operand in operands for part in claims_in(operand))
    if last_name(subject.node) in _TYPE_CHECKS or (
        claim.relation is Relation.NOT_NONE and subject.path
    ):
        return False
    loops = (block for block in subject.statement.ancestors() if block.keyword == "for")
    iterated = (Site(loop.node.iter, loop) for loop in loops if loop.binds & subject.variables)
    paths = map(flow.access_path, (*claim.sides, *iterated))
    return not any(name in vocabulary.METADATA for path in paths for name in flow.names_in(path))
