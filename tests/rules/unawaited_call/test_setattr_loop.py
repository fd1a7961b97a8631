from unittest.mock import Mock


class Conn:
    async def send(self): ...
async def test_setattr_loop():
    c = Conn()
    for name in ("send", "close"):
        setattr(c, name, Mock())
    c.send()
