async def fetch(): ...
def test_a(recwarn):
    fetch()
    assert "never awaited" in str(recwarn.pop(RuntimeWarning).message)
