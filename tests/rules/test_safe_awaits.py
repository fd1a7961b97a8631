"""`--fix` adds `await` only where that can neither hang a right test nor make it fail."""

import textwrap

import pytest

SOURCE = """
import asyncio, functools, itertools, math
import aiohttp, pytest, remoting
from reactlint.testing import until

class Pump:
    def __init__(self):
        self.litres, self.state, self.alarms = 0, "idle", []
        self.primed, self.lock = asyncio.Event(), asyncio.Lock()

    async def spin(self):
        while self.state:
            await asyncio.sleep(0.01)

    async def fill(self):
        self.litres += 1
        self.state = "full"

    async def work(self):
{work}

class RemotePump(remoting.Base):
    async def fill(self): ...

@functools.cache
async def cached(): ...

async def test_pump():
    pump = Pump()
{test}
"""


def fixes_for(project, test, work="pass"):
    source = SOURCE.format(work=textwrap.indent(work, " " * 8), test=textwrap.indent(test, " " * 4))
    findings = project.write({"test_pump.py": source}).lint(select=("RL1",)).findings
    return [finding.fix.safe for finding in findings]


@pytest.mark.parametrize(
    "work",
    [
        "while True:\n    await asyncio.sleep(1)",
        "while not self.stopped:\n    await self.fill()",
        "for _ in itertools.count():\n    await self.fill()",
        "turns = itertools.cycle('ab')\nfor _ in turns:\n    await self.fill()",
        "async for item in self.inbox:\n    print(item)",
        "print([item async for item in self.inbox])",
        "await self.spin()",
        "await asyncio.gather(self.fill(), self.spin())",
        "await asyncio.create_task(self.spin())",
        "task = asyncio.create_task(self.spin())\nawait task",
        "async with asyncio.TaskGroup() as group:\n    group.create_task(self.spin())",
        "await self.fill()\nawait self.work()",
        "await self.primed.wait()",
        "await asyncio.Future()",
        "await asyncio.get_running_loop().create_future()",
        "await asyncio.sleep(math.inf)",
        "await asyncio.sleep(3600)",
        "await asyncio.sleep(float('inf'))",
        "self.server.serve_forever()",
        "self.thread.join()",
        "await self.inbox.get()",
        "await self.socket.recv()",
        "await self.server.serve_forever()",
        "await asyncio.to_thread(self.thread.join)",
        "raise NotImplementedError",
    ],
)
def test_work_that_may_never_return_is_unsafe(project, work):
    assert fixes_for(project, "pump.work()", work) == [False]


@pytest.mark.parametrize(
    "work",
    [
        "await self.fill()",
        "for _ in range(3):\n    await asyncio.sleep(0.01)",
        "self.task = asyncio.create_task(self.spin())",
        "async with self.lock:\n    await self.client.post('/fill')",
        "await asyncio.sleep(self.delay)",
        "if self.alarms:\n    raise OSError",
    ],
)
def test_work_that_returns_is_safe(project, work):
    assert fixes_for(project, "pump.work()", work) == [True]


@pytest.mark.parametrize(
    "test",
    [
        "server = await asyncio.start_server(print, '127.0.0.1', 0)\nserver.serve_forever()",
        "pump.primed.wait()\npump.primed.set()",
        "asyncio.Queue().get()",
        "asyncio.Queue(1).put(1)",
        "asyncio.Lock().acquire()",
        "asyncio.wait_for(pump.spin(), None)",
        "async with pump.lock:\n    pump.fill()",
        "aiohttp.ClientSession().get('/')",
        "RemotePump().fill()",
        "cached()",
        "pump.fill()\nassert pump.litres == 0",
        "pump.fill()\nassert not pump.litres",
        "pump.fill()\nassert pump.state == 'idle'",
        "pump.fill()\nassert 'idle' == pump.state",
        "pump.fill()\nassert pump.state != 'full'",
        "before = pump.level()\npump.fill()\nassert pump.level() == before",
        "pump.fill()\nawait pump.fill()\nassert pump.litres == 1",
        "def is_dry():\n    assert not pump.litres\npump.fill()\nis_dry()",
        "async def step():\n    pump.fill()\nawait step()\nassert pump.litres == 0",
        "queue = asyncio.Queue()\nqueue.put(1)\nassert queue.empty()",
        "queue = asyncio.Queue()\nqueue.put(1)\nwith pytest.raises(asyncio.QueueEmpty):\n    queue.get_nowait()",
        "assert pump.fill()",
        "until(lambda: pump.litres)\nawait pump.fill()",
    ],
)
def test_an_await_that_could_break_the_test_is_unsafe(project, test):
    assert fixes_for(project, test) == [False]


@pytest.mark.parametrize(
    "test",
    [
        "pump.fill()\nassert pump.litres == 1",
        "pump.fill()\nassert pump.state == 'full'",
        "pump.fill()\nassert not pump.alarms",
        "asyncio.Queue().put(1)",
        "asyncio.wait_for(pump.fill(), 5)",
        "assert pump.work()",
        "await pump.fill()\nuntil(lambda: pump.litres)",
    ],
)
def test_an_await_that_only_makes_the_test_stricter_is_safe(project, test):
    assert fixes_for(project, test, work="return self.litres") == [True]
