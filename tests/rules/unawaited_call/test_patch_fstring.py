from unittest.mock import Mock, patch


class Conn:
    async def send(self): ...
async def test_method_patched_through_an_f_string_is_left_alone():
    with patch(f"{__name__}.Conn.send", new=Mock()):
        Conn().send()
