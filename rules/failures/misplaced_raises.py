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
    expected_by,
    flow,
    is_deadline,
    last_name,
    rule,
    screens,
    vocabulary,
)

_RAISED_BY_LOOKUPS = (
    "AttributeError",
    "KeyError",
    "IndexError",
    "LookupError",
    "TypeError",
    "NameError",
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
    `raises(AssertionError)`, `match=`, and an assertion that may itself be the raising line.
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
        checks = [it for it in checks_among(block.inside()) if it.style is not Style.RAISES]
        streams = [it for it in checks if it.style is Style.STREAM]
        if streams and not is_broad and not is_matched:
            message = f"a stream assertion raises `AssertionError`, never `{types[0]}`"
            advice = f"use `should(stream).error({types[0]})`"
            yield Fault(
                item, message, advice, related={streams[0].site: "wraps the stream's error"}
            )
        elif is_broad and not (is_matched or is_examined) and (inner := _accepted(block, checks)):
            message = "this also accepts a failed assertion or a timeout"
            yield Fault(
                item,
                message,
                "name the error that you expect",
                related={inner: "its failure passes the test"},
            )
        elif not is_broad or is_matched:
            yield from _never_reached(block, types)


def _accepted(block: Statement, checks: list[Check]) -> Site[Any] | None:
    deadlines = (
        call
        for line in block.inside()
        for call in calls_in(line)
        if is_deadline(call)
        and called_name(call).startswith(("asyncio", "anyio", "trio", "async_timeout"))
    )
    # A helper that must fail is how a test says "this no longer holds".
    own = [it.site for it in checks if it.raises_assertion_error and not _is_helper(it)]
    return next(iter(own), None) or next(deadlines, None)


def _is_helper(check: Check) -> bool:
    return type(check.site.node) is cst.Call and callee_of(check.site).kind is Kind.FUNCTION


def _never_reached(block: Statement, types: list[str]) -> Iterator[Fault]:
    """The last lines of the block, if they cannot raise what it expects."""
    tail = list(takewhile(lambda line: _only_asserts(line, types), reversed(block.body)))
    steps = block.body[: len(block.body) - len(tail)]
    if not tail or not steps or steps[-1].keyword or not (calls_in(steps[-1]) or steps[-1].awaits):
        return
    if steps[-1].binds and not _is_plain_comparison(tail[-1], steps[-1]):
        return
    if any(check.style is Style.ASSERT for check in checks_in(tail[-1])):
        yield Fault(
            tail[-1],
            "this assertion comes after the line that raises, so it never runs",
            "move it after the `with` block",
            related={steps[-1]: "raises first"},
        )


def _is_plain_comparison(assertion: Statement, step: Statement) -> bool:
    """A property or an operator of what the step made could be what raises."""
    return step.awaits or not any(lookup.path in step.binds for lookup in _looked_into(assertion))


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
    names = (last_name(call.node) for call in calls_in(line))
    return all(
        it in _CANNOT_RAISE or vocabulary.words_of(it)[:1] in (("assert",), ("is",)) for it in names
    )
