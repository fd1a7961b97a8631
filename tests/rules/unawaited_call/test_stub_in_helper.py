from unittest.mock import Mock


class Conn:
    async def send(self): ...
def stub(c):
    c.send = Mock()
async def test_method_stubbed_by_a_helper_is_left_alone():
    c = Conn()
    stub(c)
    c.send()
