from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Effect,
    Fault,
    Outcome,
    Relation,
    Role,
    Site,
    Sleep,
    Statement,
    Style,
    called_name,
    changes,
    checks_in,
    constant,
    edits,
    effects,
    expected_by,
    flow,
    handlers_around,
    is_fixed_wait,
    last_name,
    outcome_after,
    role_of,
    rule,
    screens,
    sleep_at,
    time_claims,
    vocabulary,
)

from ._fixes import to_retry

# This says what to wait with instead, for each package that has a sleep.
_NATIVE_WAITS = {
    "asyncio": "an `asyncio.Event` under `asyncio.wait_for`",
    "anyio": "an `anyio.Event` under `anyio.fail_after`",
    "trio": "a `trio.Event` under `trio.fail_after`",
    "time": "a `threading.Event` with a timeout",
    "tornado": "a `tornado.locks.Event` with a timeout",
    "gevent": "a `gevent.event.Event` with a timeout",
    "playwright": "Playwright's `expect`",
    "twisted": "a `Deferred` with `addTimeout`",
}
_WITHOUT_WAIT_HELPERS = ("playwright", "twisted", "gevent")
_CANCELLATIONS = {"CancelledError", "Cancelled", "get_cancelled_exc_class"}
_CANCEL_SCOPES = ("CancelScope", "move_on_after", "move_on_at")
# This many statements around a sleep are searched for the name of an expiry.
_NEARBY_BEFORE, _NEARBY_AFTER = 12, 3
_PAUSES = (Effect.WAIT, Effect.SLEEP)
_STEPS = (Effect.ACT, Effect.START, Effect.STOP, *_PAUSES)


@rule(
    "RL201",
    "warning",
    on=cst.Call,
    screen=screens.SLEEPS,
    yields_to=("RL101", "RL102", "RL301", "RL304"),
)
def sleep_as_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a fixed sleep with which a test waits for something to happen.

    The rule knows the sleeps of `time`, asyncio, anyio, trio, gevent, Tornado, Twisted, Playwright,
    Textual and RxPY, a helper that only sleeps, and the functions listed in `sleep-functions`.

    ## Why is this bad?
    The length of such a sleep is a guess. On a busy machine it is too short and the test flakes,
    and everywhere else it wastes time. `reactlint prove` shows which sleeps a test depends on.

    ## Example
    ```python
    async def test_kiln_heats(kiln):
        kiln.fire()
        await asyncio.sleep(0.5)
        assert kiln.hot
    ```

    ## Use instead
    ```python
    async def test_kiln_heats(kiln):
        kiln.fire()
        async for attempt in eventually():
            with attempt:
                assert kiln.hot
    ```

    ## What is not reported
    - A sleep that is not a fixed wait: `sleep(0)`, the pause of a poll, a sleep in a fake, a
      callback or cleanup, and a sleep on a virtual clock.
    - A quiet window: a sleep after which the test only asserts that nothing changed, as with
      `alarm.assert_not_called()`.
    - A sleep right after the test has waited for the work, as with `await task`. That is a quiet
      window too.
    - A sleep that outlasts an expiry such as `ttl=0.1`, or that separates timestamps or the steps
      of a series.
    - A sleep that is being timed, or that is meant to be cut short, as under `pytest.raises`.

    ## Fix safety
    The fix is unsafe. It retries the reads and assertions that follow with `until` or `eventually`,
    if they have no side effects and expect a change. See
    [sleeps to retries](command-line.md#sleeps-to-retries).
    """
    sleep = sleep_at(call)
    if sleep is None or not is_fixed_wait(sleep):
        return
    # `prove` lints with what it has observed, so that it can use this rule's fix on any sleep.
    if has_another_purpose(sleep) and not sleep.is_proven_needed:
        return
    length = "a fixed time" if sleep.seconds is None else f"{sleep.seconds:g} s"
    yield Fault(
        call,
        f"sleeping for {length} is a guess at how long to wait",
        _advice(sleep),
        related=_first_dependent_check(call.statement),
        fix=to_retry(sleep),
        seconds=sleep.seconds or 0,
    )


def has_another_purpose(sleep: Sleep) -> bool:
    """Return True if the sleep has a purpose other than waiting for work to finish."""
    statement = sleep.call.statement
    return (
        simulates_work(sleep)
        or is_quiet_window(statement)
        or spaces_steps_apart(statement)
        or is_measured(statement)
        or outlasts_an_expiry(sleep)
        or is_meant_to_be_cut_short(statement)
    )


def simulates_work(sleep: Sleep) -> bool:
    """Return True for a random pause, or a sleep in a helper that does nothing else (a fake)."""
    calls = flow.source_of(sleep.length).find(cst.Call) if sleep.length else []
    if any(called_name(call).startswith("random.") for call in calls):
        return True
    function = sleep.call.scope
    others = (
        statement for statement in function.statements if statement is not sleep.call.statement
    )
    return role_of(function) is Role.HELPER and not any(map(_acts_or_checks, others))


def is_quiet_window(sleep: Statement) -> bool:
    """Return True if the test sleeps to show that nothing more happens."""
    claims, after_stop_or_wait = _next_claims(sleep)
    if not claims:
        return False
    if after_stop_or_wait:
        # A stop or a wait changes state by itself. So only a claim about a record, such as a mock's
        # calls, can show that nothing happened.
        if not all(map(changes.is_about_a_record, claims)):
            return False
    elif any(step.effect is Effect.WAIT for step in islice(_steps_before(sleep), 1)):
        return True
    return not any(changes.expects_a_change(claim, sleep) for claim in claims)


def spaces_steps_apart(sleep: Statement) -> bool:
    """Return True if the sleep paces a loop, or stands in a series of calls of one function."""
    if loop := flow.enclosing_loop(sleep):
        rest = takewhile(loop.contains, flow.after(sleep))
        return not any(Effect.CHECK in effects.effects_of(statement) for statement in rest)
    earlier = _step_signatures(effects.actions_before(sleep), 5)
    if not earlier or isinstance(earlier[0], Effect):
        return False
    # The latest step comes first, so this matches `f(); sleep; f(); sleep; f()` before the sleep.
    ends_a_series = earlier[1:] == [Effect.SLEEP, earlier[0]] * 2
    return ends_a_series or _step_signatures(effects.actions_after(sleep), 1) == earlier[:1]


def is_measured(sleep: Statement) -> bool:
    """Return True if a timer surrounds the sleep, or a later check needs time to have passed."""
    if any(last_name(item.node) in vocabulary.STOPWATCH for item in flow.enclosing_contexts(sleep)):
        return True
    if time_claims.is_timed(sleep) and not _follows_a_start(sleep):
        return True
    claims = [claim for claim in _next_claims(sleep)[0] if claim.relation is not Relation.NOT_NONE]
    changing = [claim for claim in claims if changes.expects_a_change(claim, sleep)]
    return bool(changing) and all(map(time_claims.times_in, changing))


def outlasts_an_expiry(sleep: Sleep) -> bool:
    """Return True if nearby code names an expiry, and the test has started no work to wait for."""
    statement = sleep.call.statement
    nearby = [statement]
    if not _follows_a_start(statement):
        if statement.scope.name in vocabulary.EXPIRY or _repeats_a_request(statement):
            return True
        nearby += islice(flow.before(statement), _NEARBY_BEFORE)
        nearby += islice(flow.after(statement), _NEARBY_AFTER)
    names = (name for other in nearby for name in flow.non_local_names_in(other))
    return any(
        name.text in vocabulary.EXPIRY and not _is_longer_than_the_sleep(name, sleep)
        for name in names
    )


def is_meant_to_be_cut_short(sleep: Statement) -> bool:
    """Return True if the test expects a timeout or a cancellation to end the sleep."""
    blocks = [item.statement for item in flow.enclosing_contexts(sleep) if _interrupts(item)]
    blocks += [
        handler.guard
        for handler in handlers_around(sleep)
        if handler.catches_timeouts or _CANCELLATIONS & {*handler.caught}
    ]
    rests = (takewhile(block.contains, flow.after(sleep)) for block in blocks)
    if any(not any(map(_acts_or_checks, rest)) for rest in rests):
        return True
    if not any(map(_may_show_that_the_sleep_ended, islice(flow.after(sleep), 1))):
        return False
    if_it_ends = outcome_after(flow.edges_past(sleep), instead_of=flow.error_edges(sleep))
    return if_it_ends is Outcome.MUST_FAIL


def _may_show_that_the_sleep_ended(statement: Statement) -> bool:
    """Return True for `pytest.fail()`, or for `finished = True`, which a check may find unset."""
    sets_a_flag = bool(statement.binds) and not effects.actions_in(statement)
    return sets_a_flag or any(check.style is Style.FAIL for check in checks_in(statement))


def _follows_a_start(sleep: Statement) -> bool:
    """Return True if the test has started work since it last waited or slept."""
    unwaited = takewhile(lambda step: step.effect not in _PAUSES, _steps_before(sleep))
    return any(step.effect is Effect.START for step in unwaited)


def _is_longer_than_the_sleep(name: Site[Any], sleep: Sleep) -> bool:
    """Return True for a keyword such as `ttl=3600`, which is longer even as milliseconds."""
    keyword = name.parent.node if name.parent else None
    length = constant(name.at(keyword.value)) if type(keyword) is cst.Arg else None
    return isinstance(length, int | float) and length / 1000 > (sleep.seconds or length)


def _repeats_a_request(sleep: Statement) -> bool:
    """Return True for `acquire()` before and after the sleep, as in the test of a rate limit."""
    following = (action for action in effects.actions_after(sleep) if action.effect in _STEPS)
    steps = [*islice(_steps_before(sleep), 1), *islice(following, 1)]
    names = [last_name(step.site.node) for step in steps]
    return len(names) == 2 and names[0] == names[1] and names[0] in vocabulary.REQUESTING


def _interrupts(context: Site[Any]) -> bool:
    return last_name(context.node) in _CANCEL_SCOPES or bool(expected_by(context))


def _acts_or_checks(statement: Statement) -> bool:
    return effects.does_something(statement) or Effect.CHECK in effects.effects_of(statement)


def _next_claims(sleep: Statement) -> tuple[list[Claim], bool]:
    """Return the next claims after the sleep, and whether a stop or a wait precedes them.

    There are no claims if the test starts new work first.
    """
    claims: list[Claim] = []
    after_stop_or_wait = False
    for action in effects.actions_after(sleep):
        claims += [claim for claim in effects.claims_of(action) if not claim.topic.is_literal]
        if action.effect in _STEPS and not _only_fetches_a_value(action):
            if claims or action.effect not in (Effect.STOP, Effect.WAIT):
                break
            after_stop_or_wait = True
    return claims, after_stop_or_wait


def _only_fetches_a_value(action: effects.Action) -> bool:
    """Return True for a call such as `state = kiln.status()`, whose effect is not known."""
    call, name = action.site, last_name(action.site.node)
    is_a_write = vocabulary.SENDING.start(name) or vocabulary.SETTING.start(name)
    return action.effect is Effect.ACT and not (action.is_certain or call.is_dropped or is_a_write)


def _steps_before(sleep: Statement) -> Iterator[effects.Action]:
    return (action for action in effects.actions_before(sleep) if action.effect in _STEPS)


def _step_signatures(actions: Iterator[effects.Action], count: int) -> list[object]:
    """Return the function of each of the first steps and checks, or its effect if it has none."""
    wanted = (action for action in actions if action.effect in (*_STEPS, Effect.CHECK))
    return [
        flow.access_path(site.at(site.node.func))
        if effect in (Effect.ACT, Effect.START) and type(site.node) is cst.Call
        else effect
        for site, effect, _ in islice(wanted, count)
    ]


def _first_dependent_check(sleep: Statement) -> dict[Statement, str]:
    """Return the first check that expects a change. A helper's `raise` may be about anything."""
    claims = (claim for claim in _next_claims(sleep)[0] if changes.expects_a_change(claim, sleep))
    checks = (claim.subject.statement for claim in claims)
    shown = (check for check in checks if check.scope is sleep.scope or check.keyword != "raise")
    return dict.fromkeys(islice(shown, 1), "this may fail if the sleep is too short")


def _advice(sleep: Sleep) -> str:
    module, package = sleep.call.module, sleep.name.partition(".")[0]
    advice = (
        "delete the sleep if nothing needs it, or wait on the condition with "
        + _NATIVE_WAITS.get(package, "an event that has a deadline")
    )
    if package in _WITHOUT_WAIT_HELPERS:
        return advice
    if helper := edits.own_polling_helper(module, sleep.call.scope.is_async):
        return f"{advice}, or this project's `{helper}`"
    return edits.adapt_wait_advice(f"{advice}, or `reactlint.testing.eventually`", module)
