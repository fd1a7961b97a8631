from unittest.mock import AsyncMock, Mock


async def test_uncalled_and_made_up_assertions_are_reported():
    send = AsyncMock()
    await send(1)
    send.assert_awaited_once  # expect: vacuous-mock-assertion
    assert send.awaited_once_with(1)  # expect: vacuous-mock-assertion|awaitable-as-condition
    send.assert_awaited_once_with(1)
    assert send.await_count == 1


def test_real_attributes_and_calls(send):
    assert send.called
    send.assert_called_once()


def test_uncalled_assertions_that_have_no_fix():
    bell = Mock()
    bell.ring.assert_called_once_with  # expect: vacuous-mock-assertion
    assert bell.ring.assert_called_once, "no ring"  # expect: vacuous-mock-assertion
