from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Fault,
    Kind,
    Site,
    Statement,
    Style,
    argument,
    called_name,
    callee_of,
    calls_in,
    checks_among,
    checks_in,
    claims_among,
    confirms_something,
    expected_by,
    flow,
    is_deadline,
    last_name,
    member,
    rule,
    screens,
    value_of,
    vocabulary,
)

from ._placeholders import is_a_placeholder, only_repeats

_RAISED_BY_LOOKUPS = (
    "AttributeError",
    "KeyError",
    "IndexError",
    "LookupError",
    "TypeError",
    "NameError",
)
_EXCEPTION_INFO = frozenset(
    "errisinstance exconly getrepr group_contains match tb traceback type typename value".split()
)
_CANNOT_RAISE = ("len", "isinstance", "done", "cancelled", "str")
_CHECK_WORDS = ("assert", "should", "timeout", "wait_for", "fail_a", "move_on", "emit", "complete")


def _may_hold_a_check(block: Statement) -> bool:
    body = block.module.code[block.end : block.block_end]
    return any(word in body for word in _CHECK_WORDS)


@rule(
    "RL504",
    "error",
    on=cst.With,
    screen=screens.RAISES.where(_may_hold_a_check),
)
def misplaced_raises(site: Site[cst.With]) -> Iterator[Fault]:
    """A `raises` block that accepts the wrong failure, or holds an assertion that never runs.

    A stream assertion wraps a stream's error in an `AssertionError`. `raises(Exception)` also
    accepts a failed assertion or a timeout. Nothing after the raising line runs.

    ## Flagged
    ```python
    async def test_refused(feed):
        with pytest.raises(ConnectionError):
            await feed.connect()
            assert feed.closed
    ```

    ## Instead
    ```python
    async def test_refused(feed):
        with pytest.raises(ConnectionError):
            await feed.connect()
        assert feed.closed
    ```

    ## Left alone
    `raises(AssertionError)`, `match=`, and an assertion that may itself be the raising line. A
    stream assertion with a step after it or in its block, which may be what raises. A leftover
    assertion on the result that the raising line never gives, or one that only repeats the expected
    type or message.
    """
    block = site.statement
    for item in flow.with_items(block):
        types = sorted(expected_by(item))
        if not types or not {"AssertionError", "Failed", "Outcome"}.isdisjoint(types):
            continue
        is_broad = not {"Exception", "BaseException"}.isdisjoint(types)
        is_matched = argument(item, None, "match", "check") or last_name(item.node).endswith(
            "Regex"
        )
        is_examined = item.stored_as and any(flow.uses_of(item.stored_as, site.scope))
        if is_broad and not is_matched:
            if not is_examined and (inner := _accepted(block, types)):
                yield Fault(
                    item,
                    "this also accepts a failed assertion or a timeout",
                    "name the error that you expect",
                    related={inner: "its failure passes the test"},
                )
        elif not is_matched and (stream := _closing_stream_check(block)):
            message = f"a stream assertion raises `AssertionError`, never `{types[0]}`"
            advice = f"use `should(stream).error({types[0]})`"
            yield Fault(item, message, advice, related={stream.site: "wraps the stream's error"})
        else:
            yield from _never_reached(item, types)


def _closing_stream_check(block: Statement) -> Check | None:
    """The block's last step, if that is a stream assertion: nothing after it can raise."""
    steps = [line for line in block.inside() if calls_in(line) or line.awaits]
    return next((it for it in checks_among(steps[-1:]) if it.style is Style.STREAM), None)


def _accepted(block: Statement, types: list[str]) -> Site[Any] | None:
    """An assertion or a deadline whose failure would pass for the expected error."""
    for check in checks_among(block.inside()):
        # A helper that must fail is how a test says "this no longer holds".
        is_own = check.style is not Style.RAISES and not _is_helper(check)
        if is_own and check.raises_assertion_error and not is_a_placeholder(check):
            return check.site
    expects_a_timeout = any(name in vocabulary.TIMEOUT_ERROR for name in types)
    if expects_a_timeout or _is_judged_by_its_effect(block):
        return None
    deadlines = (
        call
        for line in block.inside()
        for call in calls_in(line)
        if is_deadline(call)
        and called_name(call).startswith(("asyncio", "anyio", "trio", "async_timeout"))
    )
    return next(deadlines, None)


def _is_helper(check: Check) -> bool:
    return type(check.site.node) is cst.Call and callee_of(check.site).kind is Kind.FUNCTION


def _is_judged_by_its_effect(block: Statement) -> bool:
    """The test goes on to assert, or wait for, what the failure has left behind."""
    later = list(takewhile(_expects_no_error, flow.after(block)))
    steps = filter(None, map(flow.step_of, later))
    return confirms_something(later) or any(last_name(it.node) == "wait" for it in steps)


def _expects_no_error(line: Statement) -> bool:
    return not any(map(expected_by, flow.with_items(line)))


def _never_reached(raises: Site[Any], types: list[str]) -> Iterator[Fault]:
    """The last lines of the block, if they cannot raise what it expects."""
    block = raises.statement

    def is_an_afterthought(line: Statement) -> bool:
        return _only_asserts(line, types) or raises.stored_as in line.reads

    tail = list(takewhile(is_an_afterthought, reversed(block.body)))[::-1]
    steps = block.body[: len(block.body) - len(tail)]
    if not tail or not steps or steps[-1].keyword or not (calls_in(steps[-1]) or steps[-1].awaits):
        return
    claims = (it for it in checks_among(tail) if it.style is Style.ASSERT)
    kept = [it.statement for it in claims if not (is_a_placeholder(it) or only_repeats(it, raises))]
    if movable := [line for line in kept if not line.mentions(steps[-1].binds)]:
        advice, related = "move it after the `with` block", {steps[-1]: "raises first"}
        if movable != kept:
            advice = "move it after the `with` block, or delete it if it needs the step's result"
            related[movable[0]] = "this one can move"
        if _takes_the_info_for_the_error(raises, kept):
            advice += f"; the error itself is `{raises.stored_as}.value`"
        message = "this assertion comes after the line that raises, so it never runs"
        yield Fault(kept[0], message, advice, related=related)


def _takes_the_info_for_the_error(raises: Site[Any], lines: list[Statement]) -> bool:
    """`caught.args` would fail once it ran: pytest gives an `ExceptionInfo`."""
    lookups = (it for line in lines for it in Site.of(line).find(cst.Attribute))
    paths = (it.path.partition(".") for it in lookups if it.path.count(".") == 1)
    names = {name for owner, _, name in paths if owner == raises.stored_as}
    return called_name(raises) == "pytest.raises" and not names <= _EXCEPTION_INFO


def _looked_into(line: Statement) -> list[Site[Any]]:
    """What it takes an attribute or an item of, other than `self`."""
    lookups: list[Site[Any]] = [
        *Site.of(line).find(cst.Attribute),
        *Site.of(line).find(cst.Subscript),
    ]
    return [owner for it in lookups if (owner := it.at(it.node.value)).path != "self"]


def _only_asserts(line: Statement, types: list[str]) -> bool:
    checks = checks_in(line) if line.keyword in ("assert", "") else []
    if not checks or line.awaits or line in line.scope.yields or any(it.behind for it in checks):
        return False
    if _looked_into(line) and not set(types).isdisjoint(_RAISED_BY_LOOKUPS):
        return False
    truths = (it.subject for it in claims_among([line]) if not it.other)
    if any(member(value_of(it), "__bool__").function for it in truths):
        return False  # Its truth is computed, which may be what raises.
    names = (last_name(call.node) for call in calls_in(line))
    return all(
        it in _CANNOT_RAISE or vocabulary.words_of(it)[:1] in (("assert",), ("is",)) for it in names
    )
