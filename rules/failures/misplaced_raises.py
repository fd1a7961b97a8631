from collections.abc import Iterator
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
    claims_among,
    expected_by,
    flow,
    is_deadline,
    last_name,
    rule,
    screens,
    vocabulary,
)

from ._dead_assertions import dead_assertions

_ASYNC_LIBRARIES = ("asyncio", "anyio", "trio", "async_timeout")
_CHECK_WORDS = ("assert", "should", "timeout", "wait_for", "fail_a", "move_on", "emit", "complete")


def _may_hold_a_check(block: Statement) -> bool:
    body = block.module.code[block.end : block.block_end]
    return any(word in body for word in _CHECK_WORDS)


@rule("RL504", "error", on=cst.With, screen=screens.RAISES.where(_may_hold_a_check))
def misplaced_raises(site: Site[cst.With]) -> Iterator[Fault]:
    """Checks for a `raises` block whose assertion never runs, or that accepts the wrong failure.

    ## Why is this bad?
    - Nothing in the block runs after the step that raises, so an assertion there checks nothing.
    - `raises(Exception)` is also satisfied by a failed assertion or a timeout.
    - A stream assertion wraps the stream's error in an `AssertionError`, so `raises` never sees the
      error itself.

    ## Example
    ```python
    async def test_refused(feed):
        with pytest.raises(ConnectionError):
            await feed.connect()
            assert feed.closed
    ```

    ## Use instead
    ```python
    async def test_refused(feed):
        with pytest.raises(ConnectionError):
            await feed.connect()
        assert feed.closed
    ```

    ## What is not reported
    - An assertion that may itself be what raises: `assert feed.read()`, or `assert prices["jam"]`
      under `raises(KeyError)`.
    - An assertion before a later step, or inside an inner `with` whose exit may raise.
    - An assertion under `raises(AssertionError)`, which is meant to fail.
    - `raises(Exception)` with `match=`, or whose error the test goes on to examine.

    ## Fix safety
    The fix moves the assertions after the block, unless one of them needs a variable that the block
    assigns. It is unsafe, because an assertion that has never run may be wrong.
    """
    block = site.statement
    for raises in flow.with_items(block):
        types = sorted(expected_by(raises))
        if not types or "Failed" in types or "Outcome" in types:
            continue
        takes_any_message = not _has_a_pattern(raises) and "AssertionError" not in types
        is_broad = "Exception" in types or "BaseException" in types
        is_examined = raises.stored_as and any(flow.uses_of(raises.stored_as, site.scope))
        if (
            takes_any_message
            and is_broad
            and not is_examined
            and (inner := _wrongly_accepted(block, types))
        ):
            yield Fault(
                raises,
                "this also accepts a failed assertion or a timeout",
                "name the error that you expect",
                related={inner: "if this fails, the test passes"},
            )
        elif takes_any_message and not is_broad and (stream := _closing_stream_check(block)):
            yield Fault(
                raises,
                f"a stream assertion raises `AssertionError`, never `{types[0]}`",
                f"use `should(stream).error({types[0]})`",
                related={stream.site: "wraps the stream's error"},
            )
        else:
            yield from dead_assertions(raises)


def _has_a_pattern(raises: Site[Any]) -> bool:
    return bool(argument(raises, None, "match", "check")) or last_name(raises.node).endswith(
        "Regex"
    )


def _wrongly_accepted(block: Statement, types: list[str]) -> Site[Any] | None:
    """Return an assertion or a deadline whose failure would pass for the expected error."""
    if check := next(filter(_is_meant_to_pass, checks_among(block.inside())), None):
        return check.site
    if any(name in vocabulary.TIMEOUT_ERROR for name in types):
        return None
    calls = (call for statement in block.inside() for call in calls_in(statement))
    deadlines = filter(is_deadline, calls)
    return next(
        (call for call in deadlines if called_name(call).startswith(_ASYNC_LIBRARIES)), None
    )


def _is_meant_to_pass(check: Check) -> bool:
    """Return False for a helper, which a test may expect to fail, and for `assert True`."""
    is_a_helper = type(check.site.node) is cst.Call and callee_of(check.site).kind is Kind.FUNCTION
    if is_a_helper or check.style is Style.RAISES or not check.raises_assertion_error:
        return False
    return check.style is Style.FAIL or not all(
        claim.is_about_literals for claim in claims_among([check.statement])
    )


def _closing_stream_check(block: Statement) -> Check | None:
    """Return the block's last step if that is a stream assertion, so nothing later can raise."""
    steps = [statement for statement in block.inside() if calls_in(statement) or statement.awaits]
    return next((check for check in checks_among(steps[-1:]) if check.style is Style.STREAM), None)
