import pytest


async def test_call_that_is_awaited_elsewhere(client, other):
    client.flush()  # expect: unawaited-call
    other.flush()
    client.prepare()


async def test_the_same_call_is_awaited(client):
    await client.flush()


def test_sync_mode_of_the_same_api(client):
    client.flush()


async def test_under_raises_only_an_await_that_also_raises_is_evidence(client):
    await client.send(1)
    with pytest.raises(ConnectionError):
        client.send(2)
    with pytest.raises(BrokenPipeError):
        await client.flush(3)
    with pytest.raises(ConnectionError):
        client.flush(4)  # expect: unawaited-call
    with pytest.raises(TypeError):
        client.send()
