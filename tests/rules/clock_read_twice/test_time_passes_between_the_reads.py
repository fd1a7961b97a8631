import time


def test_wait_between_the_reads_separates_them(post):
    letter = post.send("card")
    post.wait_for_delivery()
    assert time.time() > letter.timestamp
