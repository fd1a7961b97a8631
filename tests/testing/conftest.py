import looptime
import pytest
import trio.testing


@pytest.fixture(params=["asyncio", "trio"])
def anyio_backend(request):
    return request.param


@pytest.fixture(params=["looptime", "autojump"])
def run_virtually(request):
    """Runs an async function on a clock that starts at 0 and jumps."""

    def run(main):
        if request.param == "autojump":
            return trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
        loop = looptime.new_event_loop()
        try:
            return loop.run_until_complete(main())
        finally:
            loop.close()

    return run
