import asyncio
import threading


async def test_errors_collected_and_asserted_are_left_alone(ferry):
    errors = []
    try:
        await ferry.sail()
    except Exception as error:
        errors.append(error)
    assert not errors


async def test_coroutine_from_a_thread(ferry):
    async def check():
        assert await ferry.position() == 3
    asyncio.run_coroutine_threadsafe(check(), ferry.loop)  # expect: unobserved-task


def test_assertion_in_a_timer_thread_is_lost(ferry):
    def check():
        assert ferry.docked
    threading.Timer(0.1, check).start()  # expect: unobserved-task
