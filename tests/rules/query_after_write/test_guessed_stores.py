from unittest.mock import AsyncMock

import asyncpg
import pytest


class Shelf:
    def __init__(self):
        self.books = {}

    async def save(self, book): ...
    async def search(self, title): ...


async def test_store_is_guessed_from_create_and_search(library):
    await library.create_book("Emma").should().emit()
    assert await library.search_books("Emma").should().emit()  # expect: query-after-write


async def test_wait_between_write_and_search_is_a_barrier(library):
    await library.create_book("Emma")
    await library.wait_until_indexed()
    assert await library.search_books("Emma")


async def test_other_receiver_or_unasserted(library, archive):
    await library.create_book("Emma")
    assert await archive.search_books("Emma")
    await library.search_books("Emma")


async def test_keeps_its_own_data():
    shelf = Shelf()
    await shelf.save("Emma")
    assert await shelf.search("Emma")


async def test_mock_is_not_taken_for_a_store():
    library = AsyncMock()
    await library.save("Emma")
    assert await library.search("Emma")


async def test_sql_client_is_not_taken_for_a_lagging_store():
    books = await asyncpg.connect()
    await books.insert("Emma")
    assert await books.query("Emma")


def test_sync_calls_are_not_guessed(library):
    library.create_book("Emma")
    assert library.search_books("Emma")


class Projector:
    async def save(self, book):
        self.backlog.put_nowait(book)

    async def search(self, title): ...


class Remote:
    async def save(self, book):
        await self.connection.send(book)

    async def search(self, title): ...


@pytest.fixture
async def opened(library):
    return await library.open()


async def test_write_is_left_to_the_background():
    books = Projector()
    await books.save("Emma")
    assert await books.search("Emma")  # expect: query-after-write
    assert await books.search("Persuasion") == []


async def test_write_is_seen_to_finish():
    books = Remote()
    await books.save("Emma")
    assert await books.search("Emma")


async def test_fixture_is_in_sight(opened):
    await opened.save("Emma")
    assert await opened.search("Emma")


@pytest.mark.parametrize("books", [Shelf(), Remote()])
async def test_parameter_is_no_fixture(books):
    await books.save("Emma")
    assert await books.search("Emma")


class SharedChecks:
    async def test_fixture_comes_from_a_subclass(self, library):
        await library.save("Emma")
        assert await library.search("Emma")


async def test_read_inside_a_transaction_is_left_alone(library):
    async with library.transaction():
        await library.save("Emma")
        assert await library.search("Emma")


async def test_named_as_a_database(db, library):
    await db.save("Emma")
    assert await db.search("Emma")
    await library.save("Emma")
    assert await library.query("SELECT title FROM books")


async def test_option_or_unknown_call_may_have_waited(library, tools, options):
    await library.save("Emma", wait=True)
    assert await library.search("Emma")
    await library.save("Emma", **options)
    assert await library.search("Emma")
    await library.save("Emma")
    await tools.prepare(library)
    assert await library.search("Emma")


async def test_waits_for_a_match(library):
    await library.save("Emma")
    await library.search("Emma").should().match(bool)
