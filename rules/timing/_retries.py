"""Which statements after a sleep can be retried in its place, if any."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Kind,
    Site,
    Sleep,
    Statement,
    Style,
    binders_of,
    called_name,
    checks_in,
    claims_among,
    confirms_something,
    flow,
    last_name,
    receiver,
    value_of,
    vocabulary,
)

from ._changes import awaits_a_change, source_of
from ._leaning import others_lean_on
from ._purity import is_repeatable
from ._steps import name_of

_BRANCHES = ("if", "elif", "else", "for")
_BLOCKS = (*_BRANCHES, "with")
_LOOKS: tuple[type[cst.CSTNode], ...] = (cst.Attribute, cst.Call, cst.Subscript)


def retried_after(sleep: Sleep, can_move: Callable[[Statement], bool]) -> list[Statement]:
    """The reads and assertions that follow it; none if a retry could change the verdict.

    A block is listed with all that is in it.
    """
    start = sleep.call.statement
    cancel = cancel_after(start)

    def can_join(line: Statement) -> bool:
        could_see_it = cancel and (line.awaits or line.is_async or line.mentions(cancel.reads))
        return not could_see_it and _can_be_retried(line) and can_move(line)

    run = list(takewhile(lambda step: all(map(can_join, step)), _steps_after(cancel or start)))
    certain = [line for step in run for line in step if _is_sure_to_run(line, start)]
    awaiting = [line for line in certain if _awaits_a_change(line, start)]
    if not awaiting and sleep.is_proven_needed:
        awaiting = list(filter(_is_an_assertion, certain))
    if not awaiting:
        return []
    last = [step for step in run if any(it in awaiting for it in step) or confirms_something(step)]
    retried = [line for step in run[: run.index(last[-1]) + 1] for line in step]
    if _feeds_on_itself(retried) or any(_outlives_its_attempt(it, start) for it in retried):
        return []
    if others_lean_on(start, retried):
        return []
    return [] if _was_said_before(start, awaiting) and not sleep.is_proven_needed else retried


def cancel_after(sleep: Statement) -> Statement | None:
    """A task is only told so at the next `await`, so the call can move behind what has none."""
    if any(it.keyword == "try" or it.is_async for it in sleep.ancestors()):
        return None  # After a failure, leaving the block may wait for the task.
    step = flow.step_of(sleep.next) if sleep.next and sleep.scope.is_async else None
    task = receiver(step) if step and last_name(step.node) == "cancel" else None
    is_local = task is not None and type(task.node) is cst.Name
    return sleep.next if task and is_local and value_of(task).kind is Kind.TASK else None


def _steps_after(sleep: Statement) -> Iterator[list[Statement]]:
    line = sleep.next
    while line:
        headers = [line, *line.clauses()]
        yield [it for header in headers for it in (header, *header.inside())]
        line = headers[-1].next


def _is_sure_to_run(line: Statement, sleep: Statement) -> bool:
    """A loop over what is yet to come passes at once, and so does an `if` that tests it."""
    return all(it.keyword == "with" or _is_settled(it.opener) for it in _blocks_around(line, sleep))


def _blocks_around(line: Statement, sleep: Statement) -> Iterator[Statement]:
    return takewhile(lambda block: block is not sleep.parent, line.ancestors())


def _is_settled(block: Statement) -> bool:
    """It goes by a range, by what the test has listed, or by a flag that the test is given."""
    if block.keyword == "if":
        looks = any(map(block.tree.find, _LOOKS))
        return not looks and not any(binders_of(block.scope, it) for it in block.reads)
    return _is_listed(Site(block.node.iter, block))


def _is_listed(items: Site[Any]) -> bool:
    made = value_of(items).site or source_of(items)
    match made.node:
        case cst.List([_, *_]) | cst.Tuple([_, *_]) | cst.ListComp():
            return True
        case cst.Subscript(whole, [cst.SubscriptElement(cst.Slice())]):
            return _is_listed(made.at(whole))
        case cst.Call(cst.Name("range"), args):
            return not any(made.at(it).find(cst.Call) for it in args)
    return False


def _is_an_assertion(line: Statement) -> bool:
    checks = checks_in(line) if line.keyword == "assert" or flow.step_of(line) else []
    is_plain = all(
        it.style in (Style.ASSERT, Style.HELPER) and it.raises_assertion_error for it in checks
    )
    return is_plain and (bool(checks) or line.keyword == "assert")


def _can_be_retried(line: Statement) -> bool:
    is_a_read = not line.keyword and type(line.node) in (cst.Assign, cst.AnnAssign)
    step = flow.step_of(line)
    is_a_read = is_a_read or (step is not None and called_name(step) == "gc.collect")
    return (is_a_read or line.keyword in _BLOCKS or _is_an_assertion(line)) and is_repeatable(line)


def _awaits_a_change(line: Statement, sleep: Statement) -> bool:
    if all(check.only_narrows_a_type for check in checks_in(line)):
        return False
    return any(
        awaits_a_change(claim, sleep) and (not claim.says_nothing_is_there or _goes(claim, sleep))
        for claim in claims_among([line])
    )


def _goes(absence: Claim, sleep: Statement) -> bool:
    """A thing that is yet to come and go is absent too, so it must be on its way out already."""
    earlier = list(flow.before(sleep))
    is_stopped = any(name_of(line) in vocabulary.TIDYING for line in earlier[:1])
    return is_stopped or any(it.topic.shape == absence.topic.shape for it in claims_among(earlier))


def _was_said_before(sleep: Statement, awaiting: list[Statement]) -> bool:
    """They may still hold from then, before the work has even begun."""
    said = {claim.shape for claim in claims_among(flow.before(sleep))}
    return all(claim.shape in said for claim in claims_among(awaiting))


def _feeds_on_itself(retried: list[Statement]) -> bool:
    """A second attempt would read what the first one bound."""
    unset = frozenset[str]().union(*(line.binds for line in retried))
    for line in retried:
        if not line.reads.isdisjoint(unset):
            return True
        unset -= line.binds
    return False


def _outlives_its_attempt(line: Statement, sleep: Statement) -> bool:
    """It sets what a callback can see, or what a later attempt may skip and still find set."""
    uses = [it for name in line.binds for it in line.scope.mentioning(name) if name in it.reads]
    is_older = any(it.mentions(line.binds) for it in flow.before(sleep))
    if is_older and any(it.scope is not line.scope for it in uses):
        return True
    branches = (it for it in (line, *_blocks_around(line, sleep)) if it.keyword in _BRANCHES)
    return any(
        use.start > branch.block_end and not _is_set_anew(use, line.binds, branch)
        for branch in branches
        for use in uses
    )


def _is_set_anew(use: Statement, names: frozenset[str], branch: Statement) -> bool:
    """By a later loop that has a variable of the same name."""
    return any(it.start > branch.start and names <= it.binds for it in use.ancestors())
