import time


def test_letter_was_stamped_earlier(post):
    letter = post.send("card")
    post.wait_for_delivery()
    assert time.time() > letter.timestamp
