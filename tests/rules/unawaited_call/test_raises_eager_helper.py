import pytest


async def _get(key): ...
def _check(key):
    if not key:
        raise ValueError
def get(key):
    _check(key)
    return _get(key)
async def test_function_whose_helper_raises_at_once_is_left_alone():
    with pytest.raises(ValueError):
        get("")


class Tap:
    async def _pour(self): ...

    def pour(self):
        self._check_pipe()
        return self._pour()

    def _check_pipe(self):
        self._check_joint()

    def _check_joint(self):
        self._check_washer()

    def _check_washer(self):
        self._check_thread()

    def _check_thread(self):
        raise ValueError


async def test_error_comes_from_a_deep_helper():
    with pytest.raises(ValueError):
        Tap().pour()


async def test_library_coroutine_binds_its_arguments_at_once():
    import asyncio

    with pytest.raises(TypeError):
        asyncio.sleep()
