"""`eventually` ends at the first attempt that passes, so it cannot show that nothing happens."""

from reactlint.testing import consistently, eventually, until


async def test_eventually_with_only_assert_not_called_is_reported(pump, alarm):
    pump.run()
    async for attempt in eventually():  # expect: poll-never-fails
        with attempt:
            alarm.assert_not_called()


def test_alarm_is_not_counted(pump, alarm):
    pump.run()
    for attempt in eventually():  # expect: poll-never-fails
        with attempt:
            assert alarm.call_count == 0


async def test_consistently_may_assert_no_call(pump, alarm):
    async for attempt in consistently(0.1):
        with attempt:
            alarm.assert_not_called()


async def test_eventually_with_a_hold_may_assert_no_call(pump, alarm):
    async for attempt in eventually(hold=0.1):
        with attempt:
            alarm.assert_not_called()


async def test_eventually_may_wait_for_a_list_to_empty(pump):
    pump.run()
    async for attempt in eventually():
        with attempt:
            assert pump.tank == []


async def test_eventually_may_assert_no_call_beside_a_change(pump, alarm):
    async for attempt in eventually():
        with attempt:
            assert pump.cycles
            alarm.assert_not_called()


def test_turns_with_only_assert_not_called_are_reported(loop, bell):
    for turn in eventually().turns():  # expect: poll-never-fails
        with loop.run_until_complete(turn):
            bell.assert_not_called()
