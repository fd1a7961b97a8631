async def fetch(): ...
async def test_nonlocal_rebound_to_a_sync_function_is_left_alone():
    handler = fetch
    def swap():
        nonlocal handler
        handler = print
    swap()
    handler()
