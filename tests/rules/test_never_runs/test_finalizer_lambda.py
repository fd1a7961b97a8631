class Conn:
    async def send(self): ...
def test_a(request):
    c = Conn()
    request.addfinalizer(lambda: c.send())  # expect: test-never-runs|unawaited-call
