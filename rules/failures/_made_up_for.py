"""Whether a test fails all the same after a handler has thrown its error away."""

import libcst as cst

from reactlint.api import (
    Handler,
    Relation,
    Role,
    Site,
    Statement,
    Style,
    binders_of,
    calls_in,
    can_fail,
    checks_in,
    claims_among,
    confirms_something,
    constant,
    flow,
    is_test,
    last_name,
    poll_at,
    receiver,
    role_of,
    vocabulary,
)

from ._swallowing import SHARING, always_fails, notes_of


def is_made_up_for(handler: Handler) -> bool:
    """Whether the test would still fail: on `else`, at the end of its retries, or on the result."""
    guard = handler.guard
    if always_fails(handler.otherwise) or _is_a_matcher(handler) or _is_the_success(handler):
        return True
    if any(
        it(handler) for it in (_expects_a_failed_check, _leaves_a_result_unset, _signals_success)
    ):
        return True
    later = list(flow.after(guard))
    leaves = any(
        line.keyword in ("return", "break", "continue")
        for line in (*handler.actions, *handler.guarded)
    )
    if leaves and always_fails(later):
        return True
    if (loop := flow.enclosing_loop(guard)) and (poll := poll_at(loop)):
        around = [line for line in loop.inside() if not guard.contains(line)]
        is_endless = poll.has_no_condition and not any(
            it.keyword in ("break", "return") for it in around
        )
        if is_endless or can_fail(around) or can_fail(flow.after(loop)):
            return True
    if any(isinstance(_returned(line), bool) for line in handler.actions):
        return role_of(guard.scope) is not Role.TEST  # A predicate: its caller has the verdict.
    if any(line.keyword in ("return", "continue") or flow.skips(line) for line in handler.actions):
        return False  # What follows is not reached.
    results = {name for line in handler.guarded for name in line.binds}
    assignments = (it for it in handler.actions if type(it.node) is cst.Assign)
    defaults = [Site(it.node.value, it).shape for it in assignments]
    judged = [line for line in later if line.mentions(results)]
    return any(
        not it.says_nothing_is_there
        and not (it.other and it.relation is Relation.EQUAL and it.other.shape in defaults)
        for it in claims_among(judged)
    )


def _expects_a_failed_check(handler: Handler) -> bool:
    """It ends in a tripwire that gets through, or that is only there to raise inside a `with`."""
    *others, last = handler.guarded
    tripwires = [it for it in checks_in(last) if it.style is Style.FAIL]
    if "AssertionError" not in handler.caught or handler.is_broad:
        return False
    if not tripwires:
        is_another_error = last.keyword == "raise" and not checks_in(last)
        return is_another_error and last.parent is handler.guard
    if last.parent is handler.guard:
        return not handler.catches(tripwires[0])
    return all(line.keyword == "with" for line in others)


def _signals_success(handler: Handler) -> bool:
    """A callback ends in setting or adding to something that the test then claims."""
    last, test = handler.guarded[-1], handler.guard.scope.parent
    step = flow.step_of(last)
    if not (test and test.is_function and step and last_name(step.node) in ("append", "set")):
        return False
    signal = receiver(step)
    judging = [it for it in test.statements if signal and it.mentions(signal.variables)]
    return confirms_something(judging)


def _leaves_a_result_unset(handler: Handler) -> bool:
    """Only the last guarded step sets a variable, so after any failure its next use raises."""
    guard, last = handler.guard, handler.guarded[-1]
    goes_on = all(not line.keyword or line.keyword == "pass" for line in handler.actions)
    if last.parent is not guard or flow.enclosing_loop(guard) or not goes_on:
        return False
    if any(map(flow.skips, handler.actions)) or any(map(guard.scope.mentioning, SHARING)):
        return False
    own = {it for it in last.binds if _is_only_set_by(last, it)}
    for line in flow.after(guard):
        if line.keyword == "return" or flow.skips(line):
            break
        if line.defines or own.isdisjoint(line.reads):
            continue
        if line.parent is guard.parent:
            return True
        block = line.parent
        is_tried = block and block.keyword == "try" and block.parent is guard.parent
        if block and is_tried and all(map(_leaves_a_result_unset, Handler.of(block))):
            return True
    return False


def _is_only_set_by(line: Statement, name: str) -> bool:
    header = line.scope.header
    is_given = header and any(it.name.value == name for it in header.tree.find(cst.Param))
    return name.isidentifier() and not is_given and binders_of(line.scope, name) == [line]


def _is_the_success(handler: Handler) -> bool:
    """A timeout that shows that nothing came: the test then claims that there is no result."""
    given = (arg for line in handler.guarded for it in calls_in(line) for arg in it.node.args)
    has_a_deadline = any(last_name(arg.keyword) in vocabulary.DEADLINE for arg in given)
    if not (has_a_deadline if handler.is_broad else handler.catches_timeouts):
        return False
    results = {name for line in handler.guarded for name in line.binds}
    claims = claims_among(flow.after(handler.guard))
    return any(it.says_nothing_is_there and it.topic.path in results for it in claims)


def _is_a_matcher(handler: Handler) -> bool:
    """A failed assertion means "no match": the matches are noted, then asserted or returned."""
    if "AssertionError" not in handler.caught:
        return False
    loop = flow.enclosing_loop(handler.guard)
    if loop is None:
        return _stands_for_an_if(handler)
    success = [*handler.guarded, *handler.otherwise]
    success += [line for line in flow.after(handler.guard) if loop.contains(line)]
    if any(line.keyword == "return" and line.node.value for line in success):
        return True
    notes = frozenset[str]().union(*map(notes_of, success))
    return any(it.keyword == "return" or checks_in(it) for it in flow.leads_to(loop, notes))


def _stands_for_an_if(handler: Handler) -> bool:
    """It sets a flag that a later branch reads, or lets a helper leave before its work."""
    guard, last = handler.guard, handler.guarded[-1]
    later = list(flow.after(guard))
    flags = frozenset[str]().union(*(it.binds for it in (last, *handler.otherwise)))
    if any(line.keyword == "if" and line.mentions(flags) for line in later):
        return True
    leaves = any(line.keyword == "return" for line in handler.actions)
    goes_on = any(map(calls_in, later)) and not can_fail(later)
    return leaves and goes_on and not is_test(guard.scope)


def _returned(line: Statement) -> object:
    value = line.node.value if line.keyword == "return" else None
    return constant(Site(value, line)) if value else None
