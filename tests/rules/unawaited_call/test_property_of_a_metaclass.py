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


async def test_book_is_created():
    Book.objects.create()  # expect: unawaited-call


async def test_sync_mock_counts(make_future):
    call = Mock()
    call()


async def test_another_mock_is_awaited(make_future):
    call = Mock(side_effect=AsyncMock())
    await call()
