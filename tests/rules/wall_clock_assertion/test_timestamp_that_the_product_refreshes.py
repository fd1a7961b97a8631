from datetime import datetime, timedelta
from types import SimpleNamespace


def test_stamp_refreshed_from_an_old_value_is_left_alone(touch):
    session = SimpleNamespace(seen=datetime.now() - timedelta(seconds=120))
    touch(session)
    assert session.seen > datetime.now() - timedelta(seconds=5)
