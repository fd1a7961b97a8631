
from reactlint.testing import eventually


async def test_eventually_is_no_empty_stream(ferry):
    async for attempt in eventually():
        with attempt:
            assert await ferry.search("x")
