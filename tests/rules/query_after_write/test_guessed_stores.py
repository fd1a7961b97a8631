from unittest.mock import AsyncMock

import asyncpg
import pytest


class Shelf:
    def __init__(self):
        self.books = {}

    async def save(self, book): ...
    async def search(self, title): ...


async def test_command_then_query(library):
    await library.create_book("Emma").should().emit()
    assert await library.search_books("Emma").should().emit()  # expect: query-after-write


async def test_waits_between(library):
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


async def test_mock():
    library = AsyncMock()
    await library.save("Emma")
    assert await library.search("Emma")


async def test_sql_client():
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


async def test_transaction(library):
    async with library.transaction():
        await library.save("Emma")
        assert await library.search("Emma")


async def test_named_as_a_database(db, library):
    await db.save("Emma")
    assert await db.search("Emma")
    await library.save("Emma")
    assert await library.query("SELECT title FROM books")


async def test_may_have_waited(library, tools, options):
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
