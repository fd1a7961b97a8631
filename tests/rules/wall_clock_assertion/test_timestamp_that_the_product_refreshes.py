from datetime import datetime, timedelta
from types import SimpleNamespace


def test_touch_refreshes_a_session(touch):
    session = SimpleNamespace(seen=datetime.now() - timedelta(seconds=120))
    touch(session)
    assert session.seen > datetime.now() - timedelta(seconds=5)
