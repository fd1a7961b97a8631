"""On generated timelines, a rewritten test gives the verdict that the original gives in time."""

import asyncio
import inspect
import random
import threading
from contextlib import closing
from unittest.mock import Mock

import looptime
import pytest
import trio
from trio.testing import MockClock

SLEEP = 1.0
EXPECTED = 2
CONFIRMING = [
    "assert len(seen) == 2",
    "assert seen == [0, 1]",
    "assert len(seen) >= 2",
    "assert 1 in seen",
    "assert seen[-1] == 1",
    "last = seen[1]\n    assert last == 1",
    "assert kiln.state == 1",
    "assert kiln.is_even",
    "assert kiln.bell.called",
    "assert kiln.bell.call_count == 2",
    "kiln.bell.assert_called_with(1)",
    "kiln.bell.assert_any_call(1)",
    "kiln.chime.assert_called_once()",
    "assert kiln.get_state() == 1",
    "assert kiln.get_pot_state(1) == 'fired'",
    "assert kiln.llen('pots') == 2",
    "with kiln.lock:\n        assert kiln.state == 1",
    "for at in range(2):\n        assert seen[at] == at",
    "assert len(seen) >= 1\n    for it in seen:\n        assert it < 2",
    "assert len(seen) >= 1\n    if kiln.state:\n        kiln.chime.assert_called_once()",
    "with open(kiln.log) as file:\n        text = file.read()\n    assert text == '01'",
]
DENYING = ["assert 2 not in seen", "assert len(seen) < 3", "kiln.alarm.assert_not_called()"]
SLEEPS = {
    "await": f"await trio.sleep({SLEEP})",
    "run": f"kiln.loop.run_until_complete(asyncio.sleep({SLEEP}))",
    "yield": f"yield asyncio.sleep({SLEEP})",
}


class Kiln:
    """Its events are numbered from 0. The third is one too many."""

    def __init__(self, times, log):
        self._times, self._pots, self.log = times, {}, log
        self.bell, self.chime, self.alarm = Mock(), Mock(), Mock()
        self.state, self.is_even, self.lock = None, False, threading.Lock()
        log.unlink(missing_ok=True)

    def fire(self, listener, *_, **__):
        self._listener = listener

    def cancel(self):
        pass

    def get_state(self):
        return self.state

    def get_pot_state(self, number):
        return self._pots[number]

    def llen(self, key):
        return len(self._pots)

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
    """A generator is resumed outside any task, as Tornado does."""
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
    """For the original test and the rewritten one: whether it passes, given the events' times."""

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

    def both(form, act, lines):
        header = f"import asyncio, trio\n{'async ' * (form == 'await')}def test_a(kiln):"
        source = "\n    ".join([header, "seen = []", act, SLEEPS[form], *lines]) + "\n"
        result = fixed(source)
        assert SLEEPS[form] not in result
        print(result)
        return judge(source), judge(result)

    return both


@pytest.mark.parametrize("form", SLEEPS)
@pytest.mark.parametrize("seed", range(2 * len(CONFIRMING)))
def test_the_verdict_is_kept(versions, form, seed):
    rng = random.Random(f"{form}{seed}")
    lines = [CONFIRMING[seed % len(CONFIRMING)]]
    if seed >= len(CONFIRMING):
        lines += rng.sample(CONFIRMING, rng.randint(0, 1)) + rng.sample(DENYING, rng.randint(0, 2))
    original, rewritten = versions(form, "kiln.fire(seen.append)", lines)
    verdicts = set()
    for count in [*range(EXPECTED + 2)] * 2:
        times = sorted(rng.uniform(0, 0.99 * SLEEP) for _ in range(count))
        verdicts.add(verdict := original(times))
        assert rewritten(times) == verdict, times
        if count == EXPECTED:
            assert rewritten([it + 3 * SLEEP for it in times]), times
    assert verdicts == {True, False}


@pytest.mark.parametrize("form", SLEEPS)
@pytest.mark.parametrize(
    "act",
    [
        "kiln.fire(seen.append, flush_interval={seconds})",
        "kiln.fire(seen.append, flush_interval={seconds}000)",
        "async def glaze():\n        await trio.sleep({seconds})\n    kiln.fire(seen.append, glaze)",
        "kiln.fire(seen.append)\n    kiln.cancel()",
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_work_that_only_a_timer_does_still_fails(versions, form, act, seed):
    rng = random.Random(f"{form}{act}{seed}")
    seconds = rng.randint(3, 12)
    original, rewritten = versions(form, act.format(seconds=seconds), [rng.choice(CONFIRMING)])
    assert not original([seconds] * EXPECTED)
    assert not rewritten([seconds] * EXPECTED)
    assert rewritten([rng.uniform(SLEEP, 1.9 * SLEEP)] * EXPECTED)


@pytest.mark.parametrize("form", SLEEPS)
@pytest.mark.parametrize("seed", range(6))
def test_a_tested_timer_may_be_late_but_not_ignored(versions, form, seed):
    rng = random.Random(f"{form}{seed}")
    delay = round(rng.uniform(0.1, 0.5) * SLEEP, 2)
    act = f"kiln.fire(seen.append, delay={delay})"
    original, rewritten = versions(form, act, [rng.choice(CONFIRMING), rng.choice(DENYING)])
    for count in range(EXPECTED + 2):
        assert rewritten([delay] * count) == original([delay] * count), count
    assert rewritten([1.5 * SLEEP] * EXPECTED)
    assert not rewritten([rng.uniform(2.1, 9) * SLEEP] * EXPECTED)
