from unittest.mock import AsyncMock


async def test_mock_checks():
    send = AsyncMock()
    await send(1)
    send.assert_awaited_once  # expect: vacuous-mock-assertion
    assert send.awaited_once_with(1)  # expect: vacuous-mock-assertion|awaitable-as-condition
    send.assert_awaited_once_with(1)
    assert send.await_count == 1


def test_real_attributes_and_calls(send):
    assert send.called
    send.assert_called_once()
