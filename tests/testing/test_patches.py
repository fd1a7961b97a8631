"""The waits neither use nor disturb what a test has patched for the product."""

import asyncio
import itertools
import queue
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

import reactlint
from reactlint.testing import eventually, should, until

BRIEF = 0.005
NEVER = SimpleNamespace(subscribe=lambda *callbacks: None)
NAMES = {
    "asyncio": "CancelledError Event Future QueueEmpty Task all_tasks create_task current_task "
    "ensure_future gather get_event_loop get_running_loop new_event_loop run sleep wait wait_for",
    "time": "monotonic perf_counter sleep time",
    "threading": "Condition Event Lock RLock Thread Timer",
}
TARGETS = {
    module: [f"{module}.{name}" for name in names.split()] for module, names in NAMES.items()
}
TARGETS["threading-methods"] = ["threading.Thread.start", "threading.Event.wait"]
USED_BY_ASYNCIO = {"time.monotonic", "threading.RLock"}
each_module = pytest.mark.parametrize("targets", TARGETS.values(), ids=TARGETS)
each_loop = pytest.mark.parametrize("library", ["asyncio", "uvloop"])


async def numbers():
    yield 1


def true_at_third_call():
    calls = itertools.count(1)
    return lambda: next(calls) >= 3


async def use_every_wait(jobs):
    predicate = true_at_third_call()

    async def async_predicate():
        return predicate()

    assert await until(async_predicate, hold=BRIEF)
    with pytest.raises(AssertionError, match="still failing"):
        async for attempt in eventually(BRIEF):
            with attempt:
                raise AssertionError
    assert await should(numbers()).emit() == 1
    await should(jobs).not_emit(BRIEF)
    await should(NEVER).not_emit(BRIEF)


@each_module
@each_loop
def test_async_waits_call_no_patched_function(library, targets):
    async def main():
        jobs = asyncio.Queue()
        with ExitStack() as patches:
            mocks = {target: patches.enter_context(patch(target)) for target in targets}
            await use_every_wait(jobs)
        return {target for target, mock in mocks.items() if mock.called}

    assert pytest.importorskip(library).run(main()) <= USED_BY_ASYNCIO


@each_module
def test_sync_waits_call_no_patched_function(targets):
    jobs = queue.SimpleQueue()
    with ExitStack() as patches:
        mocks = {target: patches.enter_context(patch(target)) for target in targets}
        assert until(true_at_third_call(), hold=BRIEF).wait()
        assert until(lambda: should(numbers()).emit()).wait() == 1
        should(jobs).not_emit(BRIEF).wait()
    assert {target for target, mock in mocks.items() if mock.called} <= USED_BY_ASYNCIO


@each_loop
@pytest.mark.parametrize(
    "method",
    ["call_at", "call_later", "call_soon_threadsafe", "create_future", "create_task", "time"],
)
def test_waits_call_no_patched_method_of_the_loop(library, method):
    async def main():
        with patch.object(asyncio.get_running_loop(), method, return_value=5.0) as mock:
            await use_every_wait(asyncio.Queue())
        return mock.called

    assert pytest.importorskip(library).run(main()) == (method == "time")


def test_the_first_import_may_happen_under_patches():
    script = """
import asyncio, freezegun
from types import SimpleNamespace
from unittest.mock import patch

async def main():
    with freezegun.freeze_time("2020-01-01"), patch("asyncio.get_running_loop"):
        from reactlint.testing import until
        print(await until(lambda: "done", hold=0.01))

asyncio.run(main())
"""
    folder = Path(reactlint.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    assert output == "done\n"
