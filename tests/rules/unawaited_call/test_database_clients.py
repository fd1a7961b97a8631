"""The handles of database clients are followed; what is sync on them is left alone."""

import aiosqlite
import asyncpg
import pymongo
import pytest
from motor.motor_asyncio import AsyncIOMotorClient
from pymongo.asynchronous.collection import AsyncCollection
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine


@pytest.fixture
def engine():
    return create_async_engine("sqlite+aiosqlite://")


async def test_dropped_coroutines_of_sqlalchemy_are_reported(engine, row, query):
    async with engine.begin() as connection:
        connection.run_sync(print)  # expect: unawaited-call
    async with async_sessionmaker(engine)() as session:
        session.add(row)
        session.expire_all()
        session.flush()  # expect: unawaited-call
        (await session.execute(query)).close()
        (await session.stream(query)).close()  # expect: unawaited-call
    started = await engine.connect().start()
    await started.close()
    engine.dispose()  # expect: unawaited-call


async def test_dropped_coroutines_of_asyncpg_are_reported(address):
    pool = await asyncpg.create_pool(address)
    async with pool.acquire() as connection:
        connection.execute("truncate crates")  # expect: unawaited-call
        transaction = connection.transaction()
        await transaction.start()
        transaction.rollback()  # expect: unawaited-call
    pool.terminate()


async def test_dropped_coroutines_of_aiosqlite_are_reported():
    async with aiosqlite.connect(":memory:") as database:
        database.execute("create table crates (id)")  # expect: unawaited-call
        async with database.execute("select * from crates") as cursor:
            assert cursor.fetchone()  # expect: awaitable-as-condition
        database.commit()  # expect: unawaited-call


async def test_only_the_async_pymongo_client_must_be_awaited(crates: AsyncCollection):
    client = pymongo.AsyncMongoClient()
    client.depot.crates.insert_one({})  # expect: unawaited-call
    client["depot"]["crates"].drop()  # expect: unawaited-call
    assert crates.find().sort("id").to_list()  # expect: awaitable-as-condition
    assert crates.name
    pymongo.MongoClient().depot.crates.insert_one({})
    client.close()  # expect: unawaited-call


async def test_motor_write_must_be_awaited_but_close_is_sync():
    client = AsyncIOMotorClient()
    client.depot["crates"].delete_many({})  # expect: unawaited-call
    client.close()
