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
