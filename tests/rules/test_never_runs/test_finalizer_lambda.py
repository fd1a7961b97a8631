class Conn:
    async def send(self): ...
def test_finalizer_lambda(request):
    c = Conn()
    request.addfinalizer(lambda: c.send())  # expect: test-never-runs|unawaited-call
