import contextlib
from unittest.mock import Mock, patch


class Conn:
    async def send(self): ...
@contextlib.contextmanager
def offline():
    with patch.object(Conn, "send", Mock()):
        yield
async def test_patch_in_contextmanager():
    with offline():
        Conn().send()
