class Conn:
    async def send(self): ...
async def test_calls_in_a_comprehension():
    conns = [Conn(), Conn()]
    [c.send() for c in conns]  # expect: unawaited-call
