import asyncio
import threading

import reactivex


def test_async_thread_target_and_subscriber_never_run():
    async def work():
        pass
    threading.Thread(target=work).start()  # expect: test-never-runs
    reactivex.of(1).subscribe(work)  # expect: test-never-runs


async def test_async_loop_callback_never_runs_but_a_route_does(app):
    async def work():
        pass

    @app.route
    async def handler():
        assert 1
    asyncio.get_running_loop().call_soon(work)  # expect: test-never-runs


def test_thread_class_is_patched_by_its_path(monkeypatch, fake_thread):
    async def stoke(): ...

    monkeypatch.setattr("threading.Thread", fake_thread)
    threading.Thread(target=stoke).start()
