"""aiofiles, websockets, Textual and Playwright's `page`, beside their sync namesakes."""

import aiofiles
import aiofiles.os
import websockets
from reactlint.testing import until
from textual.app import App
from websockets.asyncio.client import connect
from websockets.sync.client import connect as connect_now


class Kiosk(App):
    pass


async def test_dropped_coroutines_of_aiofiles_are_reported(tmp_path):
    async with aiofiles.open(tmp_path / "log", "w") as log:
        log.write("up")  # expect: unawaited-call
    assert aiofiles.os.path.exists(tmp_path)  # expect: awaitable-as-condition
    aiofiles.os.remove(tmp_path / "log")  # expect: unawaited-call


async def test_dropped_coroutines_of_websockets_are_reported(handler, address):
    server = await websockets.serve(handler)
    connect(address)  # expect: unawaited-call
    async with websockets.connect(address) as socket:
        socket.send("up")  # expect: unawaited-call
    await connect(address).__aenter__()
    server.close()
    server.wait_closed()  # expect: unawaited-call


def test_sync_websockets_client_is_left_alone(address):
    connect_now(address)
    with connect_now(address) as socket:
        socket.send("up")


async def test_textual_pilot_must_be_awaited_but_mount_need_not_be(label):
    app = Kiosk()
    async with app.run_test() as pilot:
        pilot.press("b")  # expect: unawaited-call
        app.workers.wait_for_complete()  # expect: unawaited-call
        await app.mount(label)
        app.mount(label)
        pilot.app.exit()


async def test_page_in_an_async_test_must_be_awaited(page):
    page.goto("/")  # expect: unawaited-call


def test_page_in_a_sync_test_is_left_alone(page):
    page.goto("/")


async def test_dropped_until_is_reported(depot):
    until(lambda: depot.table)  # expect: unawaited-call|unawaited-assertion


def test_until_in_a_sync_test(depot):
    until(lambda: depot.table).wait()
