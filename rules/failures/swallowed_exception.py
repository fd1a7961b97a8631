from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Fault,
    Handler,
    Site,
    Statement,
    checks_among,
    flow,
    handlers_around,
    handlers_of,
    in_cleanup,
    in_test_flow,
    keywords,
    rule,
    words,
)

from ._swallowing import discards_the_error, is_made_up_for, is_only_judge, step_under_test

_ADVICE = "let it raise; if the error is expected, say so with `pytest.raises`"


def _has_a_handler(block: Statement) -> bool:
    return any(clause.keyword == "except" for clause in block.clauses())


def _jumps(block: Statement) -> bool:
    return any(line.keyword in ("return", "break", "continue") for line in block.inside())


@rule(
    "RL501",
    "error",
    on=(cst.Try, cst.With, cst.Finally),
    screen=keywords("try").where(_has_a_handler)
    | keywords("finally").where(_jumps)
    | words("suppress"),
)
def swallowed_exception(site: Site[Any]) -> Iterator[Fault]:
    """An `except` or `suppress` that hides a failure.

    It passes, logs, returns a default or skips, and it either catches an assertion or is broad or a
    timeout around the step under test. The test is then green whether the step works or not. This
    also covers assertions that live only in the handler, and `return` in `finally`.

    ## Flagged
    ```python
    async def test_total(till):
        try:
            assert await till.total() == 3
        except Exception:
            logging.exception("wrong total")
    ```

    ## Instead
    ```python
    async def test_total(till):
        assert await till.total() == 3
    ```

    ## Left alone
    Handlers that re-raise, fail, or record for a later check; `else: fail`; `except Exception`
    around a body that ends in `pytest.fail`, which gets through; cancel-and-join; cleanup and
    best-effort resets; drain loops; retries that raise in the end; optional imports and probes of
    the environment.
    """
    statement = site.statement
    if type(site.node) is cst.Finally:
        yield from _leaves_finally(statement)
        return
    earlier: list[Handler] = []
    for handler in (
        handlers_of(statement) if statement.scope.is_function and not in_cleanup(statement) else ()
    ):
        yield from _judge(handler, earlier)
        earlier.append(handler)


def _judge(handler: Handler, earlier: list[Handler]) -> Iterator[Fault]:
    if is_only_judge(handler):
        yield Fault(
            handler.at,
            "the assertions are only in this handler, so the test passes if nothing is raised",
            "use `pytest.raises`, or add `else: pytest.fail(...)`",
            related={next(checks_among(handler.actions)).site: "runs only after an error"},
        )
        return
    can_hide = (
        handler.is_broad
        or handler.catches_timeouts
        or {"AssertionError", "Failed"} & {*handler.caught}
    )
    if not can_hide or not discards_the_error(handler) or is_made_up_for(handler):
        return
    checks = checks_among(handler.guarded)
    caught = [
        it
        for it in checks
        if handler.catches(it) and not any(other.catches(it) for other in earlier)
    ]
    caught = [
        it for it in caught if not it.only_narrows_a_type and not _is_handled_inside(it, handler)
    ]
    if caught:
        message = "this catches the failure of an assertion, so the test cannot fail there"
        yield Fault(
            handler.at, message, _ADVICE, related={caught[0].site: "its failure is swallowed"}
        )
    elif (handler.is_broad or handler.catches_timeouts) and (step := step_under_test(handler)):
        what = "any failure" if handler.is_broad else "a timeout"
        yield Fault(
            handler.at,
            f"this hides {what} of the step that it guards",
            _ADVICE,
            related={step: "its failure is swallowed"},
        )


def _is_handled_inside(check: Check, handler: Handler) -> bool:
    inner = takewhile(
        lambda other: other.guard is not handler.guard, handlers_around(check.statement)
    )
    return any(other.catches(check) for other in inner)


def _leaves_finally(clause: Statement) -> Iterator[Fault]:
    if not in_test_flow(clause.opener) and not any(checks_among(clause.opener.inside())):
        return
    for line in clause.inside():
        loop = flow.enclosing_loop(line)
        leaves_loop = line.keyword in ("break", "continue") and loop and not clause.contains(loop)
        if line.keyword == "return" or leaves_loop:
            message = f"`{line.keyword}` in `finally` discards any failure of the `try`"
            yield Fault(line, message, "move it after the `finally` block")
