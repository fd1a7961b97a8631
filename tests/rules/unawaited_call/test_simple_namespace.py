import pytest


from types import SimpleNamespace
class Conn:
    async def send(self): ...
@pytest.fixture
def env():
    return SimpleNamespace(conn=Conn())
async def test_simple_namespace(env):
    env.conn.send()  # expect: unawaited-call
