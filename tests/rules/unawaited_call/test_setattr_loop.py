from unittest.mock import Mock


class Conn:
    async def send(self): ...
async def test_method_replaced_by_setattr_in_a_loop_is_left_alone():
    c = Conn()
    for name in ("send", "close"):
        setattr(c, name, Mock())
    c.send()
