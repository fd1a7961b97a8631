from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Fault,
    Handler,
    Module,
    Role,
    Scope,
    Site,
    Statement,
    can_fail,
    checks_among,
    flow,
    handlers_around,
    in_cleanup,
    in_test_flow,
    keywords,
    query,
    references,
    role_of,
    rule,
    words,
)

from ._guarded_step import step_under_test
from ._made_up_for import is_made_up_for
from ._mocked_exits import EXITS, swallowing_exit
from ._only_judge import is_only_judge
from ._swallowing import discards_the_error, own_checks


def _has_a_handler(block: Statement) -> bool:
    return any(clause.keyword == "except" for clause in block.clauses())


def _jumps(block: Statement) -> bool:
    return any(line.keyword in ("return", "break", "continue") for line in block.inside())


def _may_mock_an_exit(module: Module) -> bool:
    return not module.words.isdisjoint(EXITS)


@rule(
    "RL501",
    "error",
    on=(cst.Try, cst.With, cst.Finally),
    screen=keywords("try").where(_has_a_handler)
    | keywords("finally").where(_jumps)
    | words("suppress")
    | keywords("with").only_if(_may_mock_an_exit),
)
def swallowed_exception(site: Site[Any]) -> Iterator[Fault]:
    """An `except` or `suppress` that hides a failure.

    It passes, logs, returns a default or skips, and it either catches an assertion or is broad or a
    timeout around the step under test. The test is then green whether the step works or not. This
    also covers assertions that live only in the handler, `return` in `finally`, and assertions in
    the block of a mock whose `__aexit__` or `__exit__` is a bare mock, which returns a true value.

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
    Handlers that re-raise, fail, xfail or store the failure; `else: fail`; `except Exception`
    around a body that ends in `pytest.fail`, which gets through. Cancel-and-join, cleanup, drain
    loops, and retries that raise in the end. Optional imports and probes of the machine. A handler
    that only rules out one error, a timeout that is the expected outcome, and an assertion used as
    a matcher or in place of an `if`. Assertions in a handler of a fixture, where success has checks
    of its own, or where `raises` has shown that the call fails. A lookup with a default that no
    assertion rests on, and a result with none, whose next use raises.
    """
    statement = site.statement
    if _is_a_scripts_own(statement.scope):
        return
    if type(site.node) is cst.Finally:
        yield from _leaves_finally(statement)
    elif not in_cleanup(statement):
        yield from _mocked_exit(statement)
        handlers = list(Handler.of(statement))
        for index, handler in enumerate(handlers):
            yield from _judge(handler, handlers[:index])


@query(on_cycle=False)
def _is_a_scripts_own(scope: Scope) -> bool:
    """Top-level code, or a function that only such code calls, like `main`."""
    if not scope.is_function or scope.parent is None:
        return True
    is_a_test = role_of(scope) is Role.TEST and scope.module.project.layout.is_test_file(
        scope.module.path
    )
    if is_a_test or role_of(scope) is Role.SET_UP or scope.parent.is_class:
        return False
    uses = references(scope)
    return bool(uses) and all(_is_a_scripts_own(use.scope) for use in uses)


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
    caught = [
        it
        for it in own_checks(handler)
        if handler.catches(it)
        and not any(other.catches(it) for other in earlier)
        and not _is_handled_inside(it, handler)
    ]
    if caught:
        message = "this catches the failure of an assertion, so the test cannot fail there"
        advice = "move the assertion out of the guarded block, or let the error through"
        yield Fault(
            handler.at, message, advice, related={caught[0].site: "its failure is swallowed"}
        )
    elif (handler.is_broad or handler.catches_timeouts) and (step := step_under_test(handler)):
        what = "any failure" if handler.is_broad else "a timeout"
        yield Fault(
            handler.at,
            f"this hides {what} of the step that it guards",
            "let it raise; if the error is expected, say so with `pytest.raises`",
            related={step: "its failure is swallowed"},
        )


def _is_handled_inside(check: Check, handler: Handler) -> bool:
    inner = takewhile(
        lambda other: other.guard is not handler.guard, handlers_around(check.statement)
    )
    return any(other.catches(check) for other in inner)


def _mocked_exit(block: Statement) -> Iterator[Fault]:
    for item in flow.with_items(block):
        mock = swallowing_exit(item)
        if mock and (check := next(checks_among(block.inside()), None)):
            yield Fault(
                item,
                "this mock's exit returns a true value, so its block swallows any failure",
                "give that mock `return_value=False`",
                related={mock: "a mock's result is true", check.site: "its failure is swallowed"},
            )


def _leaves_finally(clause: Statement) -> Iterator[Fault]:
    guard = clause.opener
    # pytest throws nothing into a fixture, and a broad handler has left nothing to discard.
    is_teardown = role_of(guard.scope) is Role.SET_UP and any(
        map(guard.contains, guard.scope.yields)
    )
    is_handled = any(it.is_broad and not can_fail(it.actions) for it in Handler.of(guard))
    if is_teardown or is_handled or not (in_test_flow(guard) or can_fail(guard.inside())):
        return
    for line in clause.inside():
        loop = flow.enclosing_loop(line)
        leaves_loop = line.keyword in ("break", "continue") and loop and not clause.contains(loop)
        if line.keyword == "return" or leaves_loop:
            message = f"`{line.keyword}` in `finally` discards any failure of the `try`"
            yield Fault(line, message, "move it after the `finally` block")
