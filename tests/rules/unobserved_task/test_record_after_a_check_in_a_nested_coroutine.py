import asyncio
import threading


def test_the_record_shows_that_the_check_passed(kiln):
    lit = threading.Event()

    def work():
        async def light():
            assert await kiln.light()
            lit.set()

        asyncio.run(light())

    threading.Thread(target=work).start()
    assert lit.wait(10)


def test_a_record_before_the_check_shows_nothing(kiln):
    lit = threading.Event()

    def work():
        async def light():
            lit.set()
            assert await kiln.light()

        asyncio.run(light())

    threading.Thread(target=work).start()  # expect: unobserved-task
    assert lit.wait(10)
