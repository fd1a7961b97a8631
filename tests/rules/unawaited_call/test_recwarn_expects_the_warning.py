async def fetch(): ...
def test_recwarn_expects_the_warning(recwarn):
    fetch()
    assert "never awaited" in str(recwarn.pop(RuntimeWarning).message)
