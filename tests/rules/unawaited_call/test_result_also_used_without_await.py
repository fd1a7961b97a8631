


async def test_dual_use_is_left_alone(cluster):
    handle = cluster.submit(1)
    assert handle.key
    cluster.submit(2)
    await cluster.submit(3)
