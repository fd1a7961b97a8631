"""A decorator is read, whatever it is called, and must pass the coroutine on along every path."""

import asyncio

import remoting


def coroutine(function):
    def run(*args):
        return asyncio.run(function(*args))

    return run


def either_way(function):
    def call(*args):
        if remoting.is_in_a_loop():
            return function(*args)
        return asyncio.run(function(*args))

    return call


def synchronised(function):
    @remoting.to_sync
    async def call(*args):
        return await function(*args)

    return call


@coroutine
async def sweep(): ...


@either_way
async def dust(): ...


@synchronised
async def mop(): ...


def test_decorators_that_may_run_the_coroutine_are_left_alone():
    sweep()
    dust()
    mop()
