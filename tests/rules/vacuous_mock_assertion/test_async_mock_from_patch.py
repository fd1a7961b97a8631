from unittest.mock import AsyncMock, patch


async def test_misuses_of_an_async_mock_from_patch_are_reported():
    with patch("app.send", new_callable=AsyncMock) as send:
        send(1)  # expect: unawaited-call
        assert send.awaited_once  # expect: vacuous-mock-assertion
        send.assert_not_awaited  # expect: vacuous-mock-assertion
        assert send.called
