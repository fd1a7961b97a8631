import unittest


from parameterized import parameterized_class
class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
@parameterized_class([{"kind": SyncConn}])
class T(unittest.TestCase):
    kind = Conn
    def test_attribute_replaced_by_parameterized_class_is_left_alone(self):
        self.kind().send()
