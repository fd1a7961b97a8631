from collections.abc import Iterator
from itertools import chain
from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Effect,
    Fault,
    Handler,
    Outcome,
    Role,
    Site,
    Statement,
    Style,
    can_fail,
    checks_among,
    constant,
    edge_to_handler,
    effects,
    flow,
    handler_of,
    helper_behind,
    in_cleanup,
    in_poll,
    in_test_flow,
    is_script_code,
    is_test,
    keywords,
    last_name,
    outcome_after,
    outcome_without_error,
    role_of,
    rule,
    vocabulary,
    words,
)

from ._guarded_step import hidden_step
from ._handler_assertions import assertions_only_in_handler
from ._mocked_exits import EXITS, swallowing_exit


def _has_a_handler(block: Statement) -> bool:
    return any(clause.keyword == "except" for clause in block.clauses())


def _contains_a_jump(block: Statement) -> bool:
    return any(inner.keyword in ("return", "break", "continue") for inner in block.inside())


def _may_have_a_mocked_exit(block: Statement) -> bool:
    return EXITS[block.is_async] in block.module.words


@rule(
    "RL501",
    "error",
    on=(cst.Try, cst.With, cst.Finally),
    screen=keywords("try").where(_has_a_handler)
    | keywords("finally").where(_contains_a_jump)
    | words("suppress")
    | keywords("with").where(_may_have_a_mocked_exit),
)
def swallowed_exception(site: Site[Any]) -> Iterator[Fault]:
    """Checks for an `except` or `suppress` that hides a failure.

    The rule reports a handler when all of these are true:

    - It only passes, logs, skips or falls back on an empty default.
    - It catches a failed assertion, or it catches any error or a timeout of the step under test.
    - The test cannot fail afterwards.

    It also reports assertions that stand only in a handler, `return` in `finally`, and a mock as
    `__exit__` or `__aexit__`. A mock's result is true, which tells Python that the error is
    handled.

    ## Why is this bad?
    The test passes whether the code works or not.

    ## Example
    ```python
    async def test_total(till):
        try:
            assert await till.total() == 3
        except Exception:
            logging.exception("wrong total")
    ```

    ## Use instead
    ```python
    async def test_total(till):
        assert await till.total() == 3
    ```

    ## What is not reported
    - A failure that still shows: the handler raises or records it (`errors.append(error)`), a retry
      fails in the end, or a later check needs the result (`assert total is not None`).
    - An error that is expected: `else: pytest.fail(...)`, or a timeout before `assert not pages`.
    - A step that is not under test: cleanup, `await task` after `task.cancel()`, a loop that drains
      a queue, or a probe such as `server.ping()` whose failure skips the test.
    - A handler that only rules out one error: `assert "unknown verb" not in str(error)`.
    """
    statement = site.statement
    if type(site.node) is cst.Finally:
        faults = _jumps_out_of_finally(statement)
    else:
        found = chain(_mocked_exits(statement), _faulty_handlers(statement))
        faults = (fault for fault in found if not in_cleanup(statement))
    yield from (fault for fault in faults if not is_script_code(statement.scope))


def _faulty_handlers(block: Statement) -> Iterator[Fault]:
    for handler in Handler.of(block):
        can_hide_a_failure = handler.is_broad or handler.catches_timeouts or handler.catches_checks
        if can_fail(handler.actions):
            yield from assertions_only_in_handler(handler)
        elif can_hide_a_failure and _discards_the_error(handler):
            yield from _swallowed_failure(handler)


def _discards_the_error(handler: Handler) -> bool:
    """Return True if a handler only passes, logs, sleeps, skips or gives an empty default."""
    return all(map(_keeps_no_record, handler.actions))


def _keeps_no_record(statement: Statement) -> bool:
    if flow.skips(statement):
        return not _is_an_xfail(statement)
    match statement.node:
        case cst.Return(value) if value:
            result = Site(value, statement)  # pytest ignores what a test returns.
            return result.is_literal if is_test(statement.scope) else _is_an_empty_default(result)
        case cst.Assign([cst.AssignTarget(cst.Name(name))], value):
            uses = flow.uses_of(name, statement.module.scope)
            return _is_an_empty_default(Site(value, statement)) or not any(uses)
    if step := flow.step_of(statement):
        return effects.effects_of(step) <= {Effect.LOG, Effect.SLEEP}
    # An assignment or an expression has no keyword. The blocks of other headers are judged apart.
    may_record = statement.keyword in ("", "assert", "with")
    return not may_record or statement.does_nothing


def _is_an_xfail(statement: Statement) -> bool:
    """Return True for `pytest.xfail()`, which pytest reports as a known failure."""
    step = flow.step_of(statement)
    return step is not None and last_name(step.node) == "xfail"


def _is_an_empty_default(value: Site[Any]) -> bool:
    """Return True for None, `0`, `""` or `[]`, but not for False, which records the failure."""
    if isinstance(value.node, cst.List | cst.Tuple | cst.Dict):
        return not value.node.elements
    return value.is_literal and constant(value) is not False and not constant(value)


def _swallowed_failure(handler: Handler) -> Iterator[Fault]:
    """Yield a fault if the handler hides a failed assertion, or the failure of a tested step."""
    checks = list(filter(_is_an_assertion_of_this_test, checks_among(handler.guarded)))
    if caught := [check for check in checks if handler_of(check) == handler]:
        lost = next((check for check in caught if _failure_is_lost(check, handler)), None)
        if lost and not _requires_the_error(handler):
            yield Fault(
                handler.at,
                "this catches the failure of an assertion, so the test cannot fail there",
                "move the assertion out of this block, or raise the error again",
                related={lost.site: "its failure is swallowed"},
            )
    elif (step := hidden_step(handler, checks)) and not _requires_the_error(handler):
        yield Fault(
            handler.at,
            f"this hides {'any failure' if handler.is_broad else 'a timeout'}"
            " of the code under test, so the test still passes",
            "let it raise; if the error is expected, say so with `pytest.raises`",
            related={step: "its failure is swallowed"},
        )


def _requires_the_error(handler: Handler) -> bool:
    """Return True if the test fails or hangs without the error, as with `else: pytest.fail()`."""
    return outcome_without_error(handler) is Outcome.MUST_FAIL


def _is_an_assertion_of_this_test(check: Check) -> bool:
    """Return False for a call of another test, or of a helper that is called for its result."""
    if check.style is not Style.HELPER:
        return True
    call = check.site
    helper = helper_behind(call.at(call.node.func))
    if helper and is_test(helper):
        return False  # pytest also runs that test by itself.
    return call.is_dropped or last_name(call.node) in vocabulary.CHECKING


def _failure_is_lost(check: Check, handler: Handler) -> bool:
    """Return True if the test cannot fail once this check has failed into the handler."""
    # After a retry gives up, any later check of the product may still notice the failure.
    is_a_retry = in_poll(handler.guard)
    outcome = outcome_after(
        edge_to_handler(handler, check.statement),
        wrong_variables=check.statement.reads if is_a_retry else (),
        affects_product=is_a_retry,
    )
    return outcome is Outcome.CANNOT_FAIL


def _mocked_exits(block: Statement) -> Iterator[Fault]:
    for item in flow.with_items(block):
        mock = swallowing_exit(item)
        if mock and (check := next(checks_among(block.inside()), None)):
            yield Fault(
                item,
                "this mock's exit returns a true value, so its block swallows any failure",
                "give that mock `return_value=False`",
                related={
                    mock: "this mock returns a true value",
                    check.site: "its failure is swallowed",
                },
            )


def _jumps_out_of_finally(clause: Statement) -> Iterator[Fault]:
    guard = clause.opener
    # pytest raises nothing inside a fixture, and a broad handler leaves no error to discard.
    function = guard.scope
    is_teardown = role_of(function) is Role.SET_UP and any(map(guard.contains, function.yields))
    is_handled = any(
        handler.is_broad and not can_fail(handler.actions) for handler in Handler.of(guard)
    )
    if is_teardown or is_handled or not (in_test_flow(guard) or can_fail(guard.inside())):
        return
    for jump in clause.inside():
        loop = flow.enclosing_loop(jump)
        leaves_loop = jump.keyword in ("break", "continue") and loop and not clause.contains(loop)
        if jump.keyword == "return" or leaves_loop:
            message = f"`{jump.keyword}` in `finally` discards any failure of the `try`"
            yield Fault(jump, message, "move it after the `finally` block")
