"""Put the tests of a sleep on a virtual clock: looptime's under asyncio, or trio's own."""

from collections import defaultdict

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.clocks import CLOCK_WORDS, reads_the_clock
from reactlint.analysis.sleeps import Sleep
from reactlint.inference import called_name
from reactlint.prove.sleeps.cures import clock_edits, observations
from reactlint.prove.sleeps.cures.context import Context, shown, shown_statement
from reactlint.prove.sleeps.cures.cure import CONTROL_THE_CLOCK, Cure, Edits, Refusal
from reactlint.prove.sleeps.cures.observations import Loop
from reactlint.prove.sleeps.cures.timing_rule import time_is_the_input
from reactlint.prove.sleeps.verdicts import Judgement, Remedy
from reactlint.prove.trials import Outcome
from reactlint.syntax.site import Site, calls_in
from reactlint.syntax.tree import Module, Scope, Statement

_LOOPTIME_WRITERS = {
    "pytest-asyncio": clock_edits.with_the_mark,
    "unittest": clock_edits.with_the_patch,
}
_RUNNERS_WITHOUT_A_CLOCK = {
    "anyio": (
        "no mark reaches the event loop of anyio's plugin; under asyncio, the `anyio_backend` "
        "fixture can give `looptime.new_event_loop` as its `loop_factory`"
    ),
    "other": "neither pytest-asyncio nor pytest-trio runs the test",
}


class LooptimeMissing(Refusal):
    """Nothing that was observed speaks against looptime, but it is not there to be tried."""

    def __init__(self) -> None:
        advice = "install looptime beside pytest-asyncio, and run `prove` again"
        super().__init__("looptime is not installed", advice)


def propose(judgement: Judgement, context: Context) -> Cure:
    """Return the edits that put every test of a sleep on a virtual clock, or refuse."""
    candidate = judgement.candidate
    if candidate.sleep.blocks_the_thread:
        raise Refusal("`time.sleep` blocks on the real clock")
    for usual in context.runs_of(judgement).values():
        is_set_up = _sleeps_in_set_up(candidate.number, usual)
        if is_set_up and _loop_of(usual).runner in _LOOPTIME_WRITERS:
            raise Refusal("the sleep runs in a fixture, and looptime covers only the test itself")
    tests = context.with_all_parameters(judgement.tests)
    loops_of: dict[Scope, list[Loop]] = defaultdict(list)
    for test in tests:
        loop = _loop_of(context.pytest.baseline[test])
        _refuse_real_time(context.pytest.baseline[test], context)
        if loop.runner in _RUNNERS_WITHOUT_A_CLOCK:
            raise Refusal(_RUNNERS_WITHOUT_A_CLOCK[loop.runner])
        header = context.suite.definition_of(context.pytest.tests[test])
        if not (header and header.defines):
            raise Refusal(f"the definition of {test} is not among the test files")
        loops_of[header.defines].append(loop)
    by_module: dict[Module, list[Edits]] = defaultdict(list)
    requirement = ""
    for function, loops in loops_of.items():
        if loops[0].runner == "pytest-trio":
            by_module[function.module].append(clock_edits.with_the_fixture(function))
        elif loops[0].has_looptime:
            has_timers = any(loop.fixture_with_timer for loop in loops)
            write = _LOOPTIME_WRITERS[loops[0].runner]
            by_module[function.module].append(write(function, has_timers))
            requirement = "looptime"
        else:
            raise LooptimeMissing
    merged = {module: Edits.merged(own) for module, own in by_module.items()}
    return Cure(judgement, Remedy.VIRTUAL_CLOCK, merged, tests, requirement)


def _sleeps_in_set_up(sleep: int, usual: Outcome) -> bool:
    calls = observations.calls_of_sleep(usual, sleep)
    is_early = any(observations.is_in_set_up(call, usual) for call in calls)
    return is_early or sleep in usual.shared_sleeps


def _loop_of(usual: Outcome) -> Loop:
    """Return a test's loop, or refuse if it cannot be given a virtual clock."""
    loop = observations.loop_of(usual)
    if loop is None:
        raise Refusal("the test is not async, so no plugin provides its event loop")
    if not loop.is_standard:
        raise Refusal("looptime works only on asyncio's own event loop, and not on uvloop's")
    if loop.is_virtual:
        raise Refusal("the test already has a virtual clock")
    if loop.runner == "unittest" and loop.outlives_the_test:
        raise Refusal("the event loop outlives the test, so later tests would get the clock too")
    if loop.fixture_with_timer == "shared":
        raise Refusal("a shared fixture has a timer running, which a jump would put out of step")
    return loop


def _refuse_real_time(usual: Outcome, context: Context) -> None:
    """Refuse if something in a test would go on in real time while the loop's clock jumps."""
    # The clock shortens every async sleep of the test, and not only the one that is being cured.
    shortened = [sleep for sleep in context.sleeps_reached_in(usual) if not sleep.blocks_the_thread]
    timed = next(filter(time_is_the_input, shortened), None)
    if timed and (reading := context.reading_of_real_time(usual)):
        raise Refusal(
            f"{shown_statement(reading)} reads the real time, which the sleep at line "
            f"{timed.call.statement.line} may have to move",
            CONTROL_THE_CLOCK,
        )
    # A lease that is renewed in time runs the same lines as one that never gets the time to expire.
    if (reader := observations.clock_reader_of(usual)) and any(map(_follows_an_expiry, shortened)):
        reason = f"the test sets an expiry, and {shown(reader)} reads the real clock"
        raise Refusal(reason, CONTROL_THE_CLOCK)
    for participant in observations.participants_of(usual).values():
        raise Refusal(f"{participant} takes part, and would stay on the real clock")
    # A check that the work took less than a second could no longer fail.
    for statement in context.test_code_run_in(usual):
        if _reads_a_stopwatch(statement):
            raise Refusal(
                f"{shown_statement(statement)} reads the real clock, which would not jump",
                "read the event loop's clock there, and run `prove` again",
            )


def _follows_an_expiry(sleep: Sleep) -> bool:
    """Return True if the function has named an expiry, such as `ttl=1`, before the sleep."""
    earlier = flow.before(sleep.call.statement)
    names = (name for statement in earlier for name in flow.non_local_names_in(statement))
    return any(name.text in vocabulary.EXPIRY for name in names)


def _reads_a_stopwatch(statement: Statement) -> bool:
    if not any(word in statement.code for word in statement.module.with_aliases(CLOCK_WORDS)):
        return False
    readings = (
        call for call in calls_in(statement) if reads_the_clock(call) and not _is_a_stamp(call)
    )
    return any(called_name(reading).startswith(("time.", "timeit.")) for reading in readings)


def _is_a_stamp(reading: Site[cst.Call]) -> bool:
    """Return True for a reading that only fills a field, as in `Job(created=time.time())`."""
    parent = reading.parent.node if reading.parent else None
    return type(parent) is cst.DictElement or (type(parent) is cst.Arg and bool(parent.keyword))
