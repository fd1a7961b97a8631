import time

from waiting import await_glaze, await_heat


def test_caller_asserts_after_the_polling_helper(kiln):
    await_heat(kiln)
    assert kiln.hot


def test_caller_asserts_nothing_after_the_polling_helper(kiln):
    await_glaze(kiln)


def test_poll_followed_by_indexing_its_collection_is_left_alone(kiln):
    pots = kiln.shelf.pots
    for _ in range(50):
        if len(kiln.shelf.pots) > 1:
            break
        time.sleep(0.01)
    second = pots[1]
    assert second.cracks == 0


def test_one_round_of_a_retry(kiln):
    tries, is_hot = 0, False
    while not is_hot:
        tries += 1
        assert tries < 3
        kiln.fire()
        for _ in range(50):
            if kiln.hot:
                is_hot = True
                break
            time.sleep(0.01)
