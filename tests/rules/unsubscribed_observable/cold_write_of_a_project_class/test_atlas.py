



async def test_cold_write_never_happens(atlas):
    atlas.place("alps")  # expect: unsubscribed-observable
