
from reactivex.subject import Subject


def test_item_emitted_before_a_plain_subscribe_is_lost():
    bell, heard = Subject(), []
    bell.on_next("ring")  # expect: late-subscription
    bell.subscribe(heard.append)
    assert heard == ["ring"]
