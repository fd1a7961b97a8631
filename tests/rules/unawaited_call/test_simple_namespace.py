import pytest


from types import SimpleNamespace
class Conn:
    async def send(self): ...
@pytest.fixture
def env():
    return SimpleNamespace(conn=Conn())
async def test_async_method_is_found_through_a_simple_namespace(env):
    env.conn.send()  # expect: unawaited-call
