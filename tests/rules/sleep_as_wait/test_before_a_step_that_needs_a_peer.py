"""A sleep that gives the other side time to get going is a guess, or it is not needed."""

import asyncio
import threading
import time


def test_sleep_for_a_server_thread_to_start_is_reported(server, client):
    thread = threading.Thread(target=server.serve_forever)
    thread.start()
    time.sleep(0.1)  # expect: sleep-as-wait
    client.send("ping")
    assert server.heard()


async def test_sleep_for_a_task_to_start_waiting_is_reported(depot):
    waiter = asyncio.create_task(depot.next_parcel())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    depot.hand_in("books")
    assert await waiter == "books"


async def test_listener_must_be_there_first(depot):
    heard = asyncio.create_task(depot.listen("arrivals"))
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    depot.hand_in("books")
    assert await heard == "books"


def test_sleep_before_an_asserted_cancel_is_reported(pool):
    job = pool.schedule(print)
    time.sleep(0.1)  # expect: sleep-as-wait
    assert job.cancel()


async def test_read_waits_for_the_answer(line):
    await line.write(b"ping")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    answer = await line.read(4)
    assert answer == b"pong"


def test_limit_holds_once_it_is_reached(pool, retry_until):
    pool.fill()
    retry_until(lambda: pool.is_full)
    time.sleep(1)
    assert pool.most_at_once == 4


async def test_one_round_of_polling_is_no_wait(pool):
    await pool.poll_once()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert pool.finished == 4


async def test_own_task_is_cancelled(depot):
    async def hold():
        await depot.gate.wait()

    task = asyncio.create_task(hold())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    task.cancel()


async def test_awaited_start_is_over(broker, client):
    await broker.start()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    await client.connect()
    assert client.is_connected


async def test_delivery_has_its_own_limit(broker, client):
    await broker.publish("will")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    message = await client.deliver(timeout_duration=2)
    assert message == "will"


def test_server_is_run_by_a_function(server, client):
    def run():
        server.serve_forever()

    thread = threading.Thread(target=run)
    thread.start()
    time.sleep(0.1)  # expect: sleep-as-wait
    client.send("ping")
    assert server.heard()
