from unittest.mock import Mock, patch


class Conn:
    async def send(self): ...
offline = patch.object(Conn, "send", Mock())
@offline
async def test_method_patched_by_a_stored_patcher_is_left_alone():
    Conn().send()
