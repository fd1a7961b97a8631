import asyncio
import threading


async def test_awaits_what_follows_the_assertion(kiln):
    checked = asyncio.Event()

    async def check():
        assert await kiln.heat() == 900
        checked.set()

    asyncio.create_task(check())
    await checked.wait()


def test_waits_for_what_follows_the_assertion(kiln):
    checked = threading.Event()

    def check():
        assert kiln.heat() == 900
        checked.set()

    threading.Thread(target=check).start()
    checked.wait()


def test_wait_gives_up_silently(kiln):
    checked = threading.Event()

    def check():
        assert kiln.heat() == 900
        checked.set()

    threading.Thread(target=check).start()  # expect: unobserved-task
    checked.wait(5)  # may: ignored-wait-result


def test_catches_the_errors_of_threads(kiln, threading_helper):
    def check():
        assert kiln.heat() == 900

    with threading_helper.catch_threading_exception() as caught:
        checker = threading.Thread(target=check)
        checker.start()
        checker.join()
        assert caught.exc_value is None


async def test_task_is_kept_under_a_key(kiln, jobs):
    async def check():
        assert await kiln.heat() == 900

    jobs["check"] = asyncio.create_task(check())
    await jobs["check"]


async def test_task_is_handed_on_many_times(kiln):
    async def check():
        assert await kiln.heat() == 900

    first = asyncio.create_task(check())
    second = first
    third = second
    fourth = third
    fifth = fourth
    sixth = fifth
    seventh = sixth
    await seventh


def join_all(*tasks):
    return asyncio.gather(*tasks)


async def test_task_goes_into_star_arguments(kiln):
    async def check():
        assert await kiln.heat() == 900

    await join_all(asyncio.create_task(check()))
