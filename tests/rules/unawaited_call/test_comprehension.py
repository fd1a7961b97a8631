class Conn:
    async def send(self): ...
async def test_a():
    conns = [Conn(), Conn()]
    [c.send() for c in conns]  # expect: unawaited-call
