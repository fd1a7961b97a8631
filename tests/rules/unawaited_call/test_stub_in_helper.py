from unittest.mock import Mock


class Conn:
    async def send(self): ...
def stub(c):
    c.send = Mock()
async def test_stub_in_helper():
    c = Conn()
    stub(c)
    c.send()
