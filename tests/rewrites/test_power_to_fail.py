"""On generated timelines, a rewritten test gives the verdict that the original gives in time."""

import random
from unittest.mock import Mock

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
]
DENYING = ["assert 2 not in seen", "assert len(seen) < 3", "kiln.alarm.assert_not_called()"]


class Kiln:
    """Its events are numbered from 0. The third is one too many."""

    def __init__(self, nursery, times):
        self._nursery, self._times = nursery, times
        self.bell, self.chime, self.alarm = Mock(), Mock(), Mock()
        self.state, self.is_even = None, False

    def fire(self, listener):
        self._nursery.start_soon(self._emit, listener)

    async def _emit(self, listener):
        start = trio.current_time()
        for number, time in enumerate(self._times):
            await trio.sleep_until(start + time)
            self.state, self.is_even = number, number % 2 == 1
            for hear in (listener, self.bell, self.chime, self.alarm)[: number + 2]:
                hear(number)


def passes(test, times):
    async def run():
        async with trio.open_nursery() as nursery:
            try:
                await test(Kiln(nursery, times))
            except (AssertionError, IndexError):
                return False
            finally:
                nursery.cancel_scope.cancel()
        return True

    return trio.run(run, clock=MockClock(autojump_threshold=0))


def loaded(source):
    names = {}
    exec(source, names)
    return names["test_a"]


@pytest.mark.parametrize("seed", range(2 * len(CONFIRMING)))
def test_the_verdict_is_kept(fixed, seed):
    rng = random.Random(seed)
    lines = [CONFIRMING[seed % len(CONFIRMING)]]
    if seed >= len(CONFIRMING):
        lines += rng.sample(CONFIRMING, rng.randint(0, 1)) + rng.sample(DENYING, rng.randint(0, 2))
    opening = ["seen = []", "kiln.fire(seen.append)", f"await trio.sleep({SLEEP})"]
    source = "import trio\nasync def test_a(kiln):\n    " + "\n    ".join(opening + lines) + "\n"
    result = fixed(source)
    assert "sleep" not in result
    original, rewritten = loaded(source), loaded(result)
    verdicts = set()
    for count in [*range(EXPECTED + 2)] * 3:
        times = sorted(rng.uniform(0, 0.99 * SLEEP) for _ in range(count))
        verdicts.add(verdict := passes(original, times))
        assert passes(rewritten, times) == verdict, (result, times)
        if count == EXPECTED:
            assert passes(rewritten, [it + 3 * SLEEP for it in times]), (result, times)
    assert verdicts == {True, False}
