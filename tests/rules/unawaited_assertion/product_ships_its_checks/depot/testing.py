async def all_sent(depot):
    assert await depot.waiting() == []
