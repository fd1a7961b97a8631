
from reactivex.subject import Subject


def test_late_plain_subscriber():
    bell, heard = Subject(), []
    bell.on_next("ring")  # expect: late-subscription
    bell.subscribe(heard.append)
    assert heard == ["ring"]
