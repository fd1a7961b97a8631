"""A model's manager may be a property of its metaclass."""

from unittest.mock import AsyncMock, Mock


class Rows:
    async def create(self):
        pass


class Meta(type):
    @property
    def objects(cls) -> Rows:
        return Rows()


class Model(metaclass=Meta):
    pass


class Book(Model):
    pass


async def test_async_method_is_found_through_a_metaclass_property():
    Book.objects.create()  # expect: unawaited-call


async def test_call_of_a_plain_mock_is_left_alone(make_future):
    call = Mock()
    call()


async def test_another_mock_is_awaited(make_future):
    call = Mock(side_effect=AsyncMock())
    await call()
