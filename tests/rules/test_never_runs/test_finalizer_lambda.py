class Conn:
    async def send(self): ...
def test_coroutine_from_a_finalizer_lambda_is_dropped(request):
    c = Conn()
    request.addfinalizer(lambda: c.send())  # expect: test-never-runs|unawaited-call
