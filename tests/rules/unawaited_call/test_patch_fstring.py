from unittest.mock import Mock, patch


class Conn:
    async def send(self): ...
async def test_patch_fstring():
    with patch(f"{__name__}.Conn.send", new=Mock()):
        Conn().send()
