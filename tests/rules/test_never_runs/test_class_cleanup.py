import unittest


class Conn:
    async def send(self): ...
class T(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.c = Conn()
        cls.addClassCleanup(cls.c.send)  # expect: test-never-runs
    def test_async_class_cleanup_is_never_awaited(self):
        assert self.c
