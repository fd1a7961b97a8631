import unittest


from parameterized import parameterized_class
class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
@parameterized_class([{"kind": SyncConn}])
class T(unittest.TestCase):
    kind = Conn
    def test_parameterized_class(self):
        self.kind().send()
