"""Windows, changes and timed sleeps, in several spellings."""

import asyncio
import time
import unittest
from unittest.mock import AsyncMock, Mock


def expect_hot(k):
    assert k.hot


def expect_quiet(bell):
    bell.assert_not_called()


async def until_hot(oven):
    for _ in range(100):
        if oven.hot:
            return
        await asyncio.sleep(0.01)
    raise TimeoutError


async def test_state_that_a_helper_polled_for_stays(kiln):
    kiln.fire()
    await until_hot(kiln)
    kiln.poke()
    await asyncio.sleep(0.1)
    expect_hot(kiln)


async def test_helper_claims_that_nothing_came(kiln, bell):
    kiln.fire()
    await asyncio.sleep(0.1)
    expect_quiet(bell)


async def test_asserted_flag_turns_false(kiln):
    assert kiln.hot
    kiln.cool()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.hot is False


async def test_sleep_for_a_filled_queue_to_drain_is_reported(jobs):
    jobs.put(1)
    jobs.put(2)
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert jobs.qsize() == 0


async def test_queue_of_the_test_drains(worker):
    q = asyncio.Queue()
    asyncio.create_task(worker(q))
    await q.put(1)
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert q.empty()


async def test_value_that_was_passed_is_expected(light):
    light.switch(False)
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert light.on is False


async def test_peer_follows_to_zero(light, peer):
    light.set_level(0)
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert peer.level == 0


async def test_peer_follows_an_assignment(light, peer):
    light.enabled = False
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert peer.enabled is False


async def test_sleep_for_a_deleted_key_to_go_is_reported(store):
    await store.delete("k")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert await store.get("k") is None


async def test_count_equals_its_snapshot(bus):
    seen = []
    bus.subscribe(seen.append)
    bus.publish(1)
    await until_hot(bus)
    count = len(seen)
    bus.unsubscribe()
    bus.publish(2)
    await asyncio.sleep(0.1)
    assert len(seen) == count


async def test_mock_is_not_awaited_again(bus):
    handler = AsyncMock()
    await bus.emit(1)
    handler.assert_awaited_once()
    bus.off(handler)
    await bus.emit(2)
    await asyncio.sleep(0.1)
    handler.assert_awaited_once()


async def test_mock_gets_another_call(bus):
    handler = Mock()
    await bus.emit(1)
    handler.assert_called_once_with(1)
    await bus.emit(2)
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    handler.assert_called_with(2)


def test_sleep_that_is_timed_is_left_alone(timer):
    start = time.monotonic()
    time.sleep(0.1)
    assert time.monotonic() - start >= 0.1


def test_sleep_that_a_stopwatch_measures_is_left_alone(watch):
    watch.start()
    time.sleep(0.1)
    watch.stop()
    assert watch.elapsed >= 0.1


def test_sleep_that_moves_a_timestamp_on_is_left_alone(doc):
    before = doc.updated_at
    time.sleep(0.01)
    doc.save()
    assert doc.updated_at > before


def test_upper_bound_does_not_time_the_sleep(kiln):
    start = time.monotonic()
    kiln.fire()
    time.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.hot
    assert time.monotonic() - start < 5


async def test_sleep_for_a_nonlocal_counter_to_rise_is_reported(kiln):
    calls = 0

    def on():
        nonlocal calls
        calls += 1

    kiln.on(on)
    kiln.fire()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert calls == 1


async def test_sleep_for_the_tests_own_flag_to_fall_is_reported(kiln):
    busy = True

    def on():
        nonlocal busy
        busy = False

    kiln.fire(on)
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert not busy


async def test_event_stays_clear_and_is_then_set(kiln):
    done = asyncio.Event()
    kiln.fire(done.set)
    await asyncio.sleep(0.1)
    assert not done.is_set()
    kiln.go()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert done.is_set()


class PumpTest(unittest.TestCase):
    def test_sleep_before_asserting_an_attribute_is_still_empty_is_a_window(self):
        self.seen = []
        self.pump.start()
        time.sleep(0.1)
        self.assertEqual(self.seen, [])

    def test_sleep_for_an_asserted_count_to_fall_is_reported(self):
        self.assertEqual(self.pump.pending, 3)
        self.pump.drain()
        time.sleep(0.1)  # expect: sleep-as-wait
        self.assertEqual(0, self.pump.pending)

    def test_each_round_is_checked(self):
        for name in "abc":
            self.pump.add(name)
            time.sleep(0.1)  # expect: sleep-as-wait
            self.assertIn(name, self.pump.names)


async def test_long_lived_entry_is_beside_the_point(cache, kiln):
    cache.configure(ttl=3600)
    kiln.fire()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.hot


async def test_count_passes_its_snapshot(kiln):
    total = kiln.count
    kiln.fire()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.count == total + 1


async def test_count_falls_below_its_snapshot(kiln):
    total = kiln.count
    kiln.drain()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.count < total


async def test_asserted_size_falls_below_a_bound(pool):
    assert pool.size == 10
    pool.shrink()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert pool.size <= 2


async def test_task_runs_on_and_is_then_cancelled(kiln):
    task = asyncio.create_task(kiln.run())
    await asyncio.sleep(0.1)
    assert not task.done()
    task.cancel()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert task.cancelled()


async def test_sleep_before_asserting_a_polled_count_again_is_a_window(kiln):
    seen = []
    kiln.on(seen.append)
    while len(seen) < 3:
        await asyncio.sleep(0.01)
    kiln.pause()
    await asyncio.sleep(0.1)
    assert len(seen) == 3


async def test_sleep_for_a_state_to_be_left_is_reported(kiln):
    kiln.fire()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.state != "cold"


async def test_deadline_only_guards_against_a_hang(kiln):
    async with asyncio.timeout(5):
        kiln.fire()
        await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.hot


async def test_write_follows_an_event(client, unhealthy):
    await unhealthy.wait()
    await asyncio.sleep(0.01)  # expect: sleep-as-wait
    assert await client.set("key", "value") == "standby"


def test_job_is_not_done_yet(job):
    job.submit()
    time.sleep(0.1)
    assert job.state != "done"


def test_constant_assertion_watches_nothing(kiln):
    kiln.fire()
    time.sleep(0.1)  # expect: sleep-as-wait
    assert True


def test_fixture_asserts_that_nothing_came(bot, assert_no_mail):
    bot.hear("its own message")
    time.sleep(0.1)
    assert_no_mail()


def test_timer_block_measures_the_sleep(histogram):
    with histogram.time():
        time.sleep(0.1)
    assert histogram.samples == 1


def test_list_equals_its_copy(bell):
    before = list(bell.rings)
    bell.muffle()
    time.sleep(0.5)
    assert bell.rings == before


def test_list_differs_from_its_copy(bell):
    before = bell.rings.copy()
    bell.pull()
    time.sleep(0.5)  # expect: sleep-as-wait
    assert bell.rings != before


def test_cleared_list_stays_empty(bell):
    assert bell.rings == ["noon"]
    bell.rings.clear()
    bell.muffle()
    time.sleep(0.5)
    assert bell.rings == list()


def test_cleared_list_fills_again(bell):
    assert bell.rings == ["noon"]
    bell.rings.clear()
    bell.pull()
    time.sleep(0.5)  # expect: sleep-as-wait
    assert bell.rings == ["noon"]


def test_annotated_list_stays_empty(bell):
    rings: list[str] = []
    bell.listen(rings.append)
    bell.stop()
    time.sleep(0.5)
    assert not rings
