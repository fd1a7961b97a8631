from unittest.mock import Mock, patch


class Conn:
    async def send(self): ...
offline = patch.object(Conn, "send", Mock())
@offline
async def test_patcher_constant():
    Conn().send()
