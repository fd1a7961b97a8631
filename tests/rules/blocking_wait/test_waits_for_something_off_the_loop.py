import asyncio
import subprocess
import time


class Browser:
    def click(self, label): ...

    async def load(self): ...

    def pause(self, seconds):
        time.sleep(seconds)


async def test_a_sync_driver(orders):
    browser = Browser()
    browser.click("buy")
    browser.pause(0.1)  # may: sleep-as-wait
    assert orders


async def test_a_driver_on_the_loop(orders):
    browser = Browser()
    await browser.load()
    browser.click("buy")
    browser.pause(0.1)  # expect: blocking-wait
    assert orders


async def test_a_thread_ends(mill):
    grinding = asyncio.create_task(mill.grind())
    while mill.counter.is_alive():
        time.sleep(0.1)
    while mill.is_turning():
        time.sleep(0.1)  # expect: blocking-wait
    await grinding


async def test_a_given_process(mill, miller: subprocess.Popen):
    await mill.grind()
    time.sleep(0.1)  # may: sleep-as-wait
    assert miller.returncode is None


async def visit(mill):
    await mill.disconnect()
    time.sleep(0.1)  # may: sleep-as-wait


async def prepare(mill):
    await mill.connect()
    time.sleep(0.1)  # expect: blocking-wait
