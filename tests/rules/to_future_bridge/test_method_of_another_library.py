


async def test_to_future_of_an_unknown_object_is_left_alone(promise):
    await promise.to_future()
