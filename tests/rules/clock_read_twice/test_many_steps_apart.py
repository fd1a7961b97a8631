"""Several round trips do not fit into one tick of the clock."""

import time


async def test_letter_was_stamped_earlier(post):
    await post.send("card")
    box = await post.open_box()
    letter = await box.take()
    assert time.time() > letter.timestamp
