
import pytest

from reactlint.testing import should


async def test_raises_around_emit_is_reported_but_error_is_not(feed):
    with pytest.raises(ConnectionError):  # expect: misplaced-raises
        await should(feed).emit()
    await should(feed).error(ConnectionError)


async def test_check_after_the_raising_line(feed):
    with pytest.raises(ConnectionError):
        await feed.connect()
        assert feed.closed  # expect: misplaced-raises
