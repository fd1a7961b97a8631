import contextlib
from unittest.mock import Mock, patch


class Conn:
    async def send(self): ...
@contextlib.contextmanager
def offline():
    with patch.object(Conn, "send", Mock()):
        yield
async def test_method_patched_by_a_context_manager_is_left_alone():
    with offline():
        Conn().send()
