import signal

import pytest

SECONDS_TO_HANG = 1


class Hung(BaseException):
    pass


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Bound the tests that are meant to hang, and rerun the ones that are marked flaky."""
    def interrupt(*_):
        raise Hung
    if item.name == "test_hangs":
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, SECONDS_TO_HANG)
    try:
        return (yield)
    except AssertionError:
        if not item.get_closest_marker("flaky"):
            raise
        item.runtest()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
