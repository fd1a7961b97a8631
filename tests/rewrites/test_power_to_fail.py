"""On generated timelines, a retry keeps a test's outcome, except as the fix's title says."""

import asyncio
import inspect
import random
from contextlib import closing
from unittest.mock import Mock

import looptime
import pytest
import trio
from support import SEEDS
from trio.testing import MockClock

SLEEP = 1.0
HOLD = 0.1
EXPECTED = 2
EXACT = [
    "assert len(seen) == 2",
    "assert seen == [0, 1]",
    "assert kiln.bell.call_count == 2",
    "kiln.chime.assert_called_once()",
]
CONFIRMING = [
    *EXACT,
    "assert len(seen) >= 2",
    "assert 1 in seen",
    "assert seen[-1] == 1",
    "last = seen[1]\n    assert last == 1",
    "assert kiln.state == 1",
    "assert kiln.is_even",
    "assert kiln.bell.call_count > 1",
    "kiln.bell.assert_called_with(1)",
    "kiln.bell.assert_any_call(1)",
    "text = kiln.log.read_text()\n    assert text == '01'",
]
DENYING = ["assert 2 not in seen", "assert len(seen) < 3", "kiln.alarm.assert_not_called()"]
SLEEPS = {
    "await": f"await trio.sleep({SLEEP})",
    "run": f"kiln.loop.run_until_complete(asyncio.sleep({SLEEP}))",
    "yield": f"yield asyncio.sleep({SLEEP})",
}


class Kiln:
    """A product whose events are numbered from 0. The third event is one too many."""

    def __init__(self, times, log):
        self._times, self._pots, self.log = times, {}, log
        self.bell, self.chime, self.alarm = Mock(), Mock(), Mock()
        self.state, self.is_even = None, False
        log.unlink(missing_ok=True)

    def fire(self, listener):
        self._listener = listener

    async def emit(self, sleep):
        for number, time in enumerate(self._times):
            await sleep(time - [0, *self._times][number])
            self.state, self.is_even, self._pots[number] = number, number % 2 == 1, "fired"
            self.log.write_text("".join(map(str, self._pots)))
            for hear in (self._listener, self.bell, self.chime, self.alarm)[: number + 2]:
                hear(number)


def run_under_trio(test, kiln):
    async def run():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(kiln.emit, trio.sleep)
            await test(kiln)
            nursery.cancel_scope.cancel()

    trio.run(run, clock=MockClock(autojump_threshold=0))


def run_by_hand(test, kiln):
    """Run a generator outside any task, as Tornado does."""
    kiln.loop = loop = looptime.new_event_loop(noop_cycles=0)
    with closing(loop):
        emitting = loop.create_task(kiln.emit(asyncio.sleep))
        try:
            steps, result = test(kiln), None
            while steps:
                result = loop.run_until_complete(steps.send(result))
        except StopIteration:
            pass
        finally:
            emitting.cancel()
            loop.run_until_complete(asyncio.wait([emitting]))


@pytest.fixture
def versions(fixed, tmp_path):
    """Return a factory of two functions, for the original and the rewritten test.

    Each takes the times of the events, and returns True if its test passes.
    """

    def judge(source):
        names = {}
        exec(source, names)
        test = names["test_a"]
        run = run_under_trio if inspect.iscoroutinefunction(test) else run_by_hand

        def passes(times):
            verdict = True
            try:
                run(test, Kiln(times, tmp_path / "log"))
            except* (AssertionError, LookupError, FileNotFoundError):
                verdict = False
            return verdict

        return passes

    def both(form, lines):
        header = f"import asyncio, trio\n{'async ' * (form == 'await')}def test_a(kiln):"
        source = (
            "\n    ".join([header, "seen = []", "kiln.fire(seen.append)", SLEEPS[form], *lines])
            + "\n"
        )
        result = fixed(source)
        assert SLEEPS[form] not in result
        print(result)
        return judge(source), judge(result)

    return both


@pytest.mark.parametrize("form", SLEEPS)
@pytest.mark.parametrize("seed", range(2 * len(CONFIRMING)))
def test_missing_work_fails_and_late_work_passes(versions, form, seed):
    rng = random.Random(f"{form}{seed}")
    lines = [CONFIRMING[seed % len(CONFIRMING)]]
    if seed >= len(CONFIRMING):
        lines += rng.sample(CONFIRMING, rng.randint(0, 1)) + rng.sample(DENYING, rng.randint(0, 2))
    original, rewritten = versions(form, lines)
    for count in [*range(EXPECTED + 1)] * len(SEEDS):
        times = sorted(rng.uniform(0, 0.99 * SLEEP) for _ in range(count))
        assert rewritten(times) == original(times) == (count == EXPECTED), times
    late = [time + 3 * SLEEP for time in times]
    assert rewritten(late) and not original(late), late


@pytest.mark.parametrize("form", SLEEPS)
@pytest.mark.parametrize("assertion", EXACT)
def test_one_event_too_many_fails_only_within_the_hold(versions, form, assertion):
    rng = random.Random(f"{form}{assertion}")
    original, rewritten = versions(form, [assertion])
    for _ in SEEDS:
        times = sorted(rng.uniform(0, SLEEP / 2) for _ in range(EXPECTED))
        soon, later = (times[-1] + HOLD * rng.uniform(*share) for share in ((0, 0.99), (2, 4)))
        assert not original([*times, soon]) and not rewritten([*times, soon]), times
        assert not original([*times, later]) and rewritten([*times, later]), times


@pytest.mark.parametrize("form", SLEEPS)
@pytest.mark.parametrize("assertion", ["assert kiln.state == 1", "assert kiln.is_even"])
def test_a_passing_state_that_the_sleep_happened_to_hit_still_passes(versions, form, assertion):
    original, rewritten = versions(form, [assertion])
    times = [0.5 * SLEEP, 0.7 * SLEEP, 1.1 * SLEEP]
    assert original(times) and rewritten(times)
