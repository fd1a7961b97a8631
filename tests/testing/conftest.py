"""These tests also run on other Pythons, without the linter. docs/architecture.md says how."""

from contextlib import closing

import looptime
import pytest
import trio.testing


@pytest.fixture(params=["asyncio", "uvloop", "trio"])
def anyio_backend(request):
    if request.param == "uvloop":
        return "asyncio", {"loop_factory": pytest.importorskip("uvloop").new_event_loop}
    return request.param


@pytest.fixture(params=["looptime", "autojump", "aioreactive"])
def run_virtually(request):
    """Return a function that runs an async function on a clock that starts at 0 and jumps."""

    def run(main):
        if request.param == "autojump":
            return trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
        if request.param == "aioreactive":
            loop = pytest.importorskip("aioreactive.testing").VirtualTimeEventLoop()
        else:
            loop = looptime.new_event_loop()
        with closing(loop):
            return loop.run_until_complete(main())

    return run
