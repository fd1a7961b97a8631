"""`consistently`, `hold`, `ignoring` and `until`."""

import asyncio
import itertools
import random
import threading

import anyio
import pytest

from reactlint.testing import consistently, eventually, until


def answers(*values):
    """Return a predicate that gives or raises each value in turn, and then repeats the last."""
    steps = itertools.chain(values, itertools.repeat(values[-1]))

    def predicate():
        if isinstance(value := next(steps), Exception):
            raise value
        return value

    return predicate


def as_async(function):
    async def predicate():
        await anyio.sleep(0)
        return function()

    return predicate


each_flavour = pytest.mark.parametrize(
    "flavour", [lambda predicate: predicate, as_async], ids=["sync", "async"]
)


@each_flavour
@pytest.mark.anyio
async def test_until_gives_the_true_value(flavour):
    assert await until(flavour(answers(None, KeyError(), [], [7])), ignoring=LookupError) == [7]


@each_flavour
def test_until_blocks_in_a_sync_test(flavour):
    assert until(flavour(answers(0, 0, 7))).wait() == 7
    with pytest.raises(AssertionError, match="gave 0"):
        until(flavour(answers(0)), timeout=0.01).wait()


@pytest.mark.asyncio
async def test_until_awaits_a_future_and_runs_as_a_task():
    loop = asyncio.get_running_loop()
    predicate = answers(0, 0, 7)
    assert await asyncio.create_task(until(lambda: loop.run_in_executor(None, predicate))) == 7


@pytest.mark.parametrize("run_virtually", ["looptime", "autojump"], indirect=True)
def test_a_failure_says_what_was_last_seen_and_for_how_long(run_virtually):
    async def main():
        await until(lambda: None if anyio.current_time() < 0.001 else [], timeout=5)

    with pytest.raises(AssertionError, match=r"gave \[\]") as raised:
        run_virtually(main)
    assert raised.value.__notes__ == [
        "still failing after 5 s and 107 attempt(s), in this way for the last 5 s"
    ]


def test_the_time_shown_is_that_of_the_last_kind_of_failure(run_virtually):
    async def main():
        await until(lambda: None if anyio.current_time() < 3 else [], timeout=5)

    with pytest.raises(AssertionError, match=r"for the last 1\.9\d s"):
        run_virtually(main)


def test_an_ignored_error_is_raised_at_the_deadline_and_during_the_hold():
    with pytest.raises(KeyError, match="still failing"):
        until(answers(KeyError()), timeout=0.01, ignoring=(KeyError,)).wait()
    with pytest.raises(KeyError, match="of the 60 s required"):
        until(answers(1, KeyError(), 1), hold=60, ignoring=KeyError).wait()
    with pytest.raises(ValueError, match="other"):
        until(answers(ValueError("other"), 1), ignoring=KeyError).wait()


@pytest.mark.parametrize("good", [0, 3])
def test_consistently_fails_at_the_first_failure(good):
    tries = itertools.count()
    with pytest.raises(AssertionError, match="of the 3600 s required"):
        for attempt in consistently(3600):
            with attempt:
                assert next(tries) != good
    assert next(tries) == good + 1


def test_a_slow_attempt_does_not_hide_a_change_inside_the_window():
    seen = []
    with pytest.raises(AssertionError, match="held for"):
        for number, attempt in enumerate(consistently(0.01)):
            with attempt:
                assert not seen
                seen.append(number)
                threading.Event().wait(0.02)


def test_a_count_passes_only_if_it_is_reached_in_time_and_then_stays(run_virtually):
    rng = random.Random(13)
    verdicts = []
    for _ in range(40):
        times = sorted(rng.sample(range(1, 30), rng.randrange(1, 5)))

        async def main(times=times):
            def count():
                return sum(at <= anyio.current_time() for at in times)

            try:
                await until(lambda: count() == 2, timeout=15.5, hold=5.25, interval=0.5)
            except AssertionError:
                return False
            return True

        _, second, third, *_ = [*times, 99, 99]
        verdicts.append(run_virtually(main))
        assert verdicts[-1] == (second < 15.5 and third > second + 5), times
    assert set(verdicts) == {True, False}


def test_a_change_at_the_very_end_of_the_window_is_seen(run_virtually):
    async def main():
        seen = []

        async def change():
            await anyio.sleep(60)
            for _ in range(5):
                await anyio.sleep(0)
            seen.append(True)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(change)
            with pytest.raises(AssertionError, match="held for 60 s"):
                async for attempt in consistently(60):
                    with attempt:
                        assert not seen

    run_virtually(main)


@pytest.mark.anyio
async def test_an_attempt_that_hangs_is_cut_short(monkeypatch):
    monkeypatch.setattr("reactlint.testing.runs.SHORTEST_ATTEMPT_LIMIT", 0.01)
    with pytest.raises(AssertionError, match="attempt 1 was still waiting"):
        async for attempt in eventually(0.01, ignoring=Exception):
            with attempt:
                await anyio.sleep_forever()


def test_a_predicate_that_hangs_is_cut_short(monkeypatch, run_virtually):
    monkeypatch.setattr("reactlint.testing.runs.SHORTEST_ATTEMPT_LIMIT", 0.01)
    with pytest.raises(AssertionError, match="still waiting"):
        until(anyio.sleep_forever, timeout=0).wait()

    async def main():
        await until(anyio.Event().wait, timeout=0)

    with pytest.raises(AssertionError, match="still waiting"):
        run_virtually(main)


@pytest.mark.anyio
@pytest.mark.parametrize("waits_in_the_attempt", [True, False])
async def test_cancellation_passes_through(waits_in_the_attempt):
    with anyio.CancelScope() as scope:
        async for attempt in eventually(ignoring=Exception):
            with attempt:
                scope.cancel()
                assert waits_in_the_attempt
                await anyio.sleep_forever()
    assert scope.cancelled_caught
