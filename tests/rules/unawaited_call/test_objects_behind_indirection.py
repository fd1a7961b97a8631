"""Decorators that make objects, parametrized classes, closures and unions."""

import sys
from collections.abc import Callable

import pytest


class Job:
    async def enqueue(self):
        pass


class Queue:
    def task(self, function) -> Job:
        return self.registry.add(function)

    def periodic(self, seconds) -> Callable[[Callable], Job]:
        return self.registry.adder(seconds)

    async def take(self, name):
        pass

    def take_checked(self, name):
        if not name:
            raise LookupError(name)
        return self.take(name)


class Cluster:
    if sys.platform == "linux":

        async def splice(self):
            pass

    async def take(self, name):
        pass


class Generated:
    def __getattr__(self, name):
        return self.schema[name]


def guarded(action=None):
    def decorate(method):
        async def wrapper(self):
            return await method(self)

        return wrapper

    if callable(action):
        return decorate(action)
    return decorate


class Gate:
    @guarded(action="open")
    async def swing(self):
        pass


async def test_decorated_function_is_a_job():
    @Queue().task
    async def sweep():
        pass

    @Queue().periodic(5)
    async def dust():
        pass

    sweep.enqueue()  # expect: unawaited-call
    dust.enqueue()  # expect: unawaited-call


async def test_decorator_that_also_works_bare():
    Gate().swing()  # expect: unawaited-call


@pytest.mark.parametrize(("kind", "size"), [(Queue, 1), pytest.param(Cluster, 3)])
async def test_each_of_a_few_classes(kind, size):
    kind().take("a")  # expect: unawaited-call


async def test_only_one_alternative_has_the_method(is_large):
    queue = Cluster() if is_large else Queue()
    queue.take_checked("a")  # expect: unawaited-call


async def test_set_by_a_closure(on_ready):
    queue = None

    def keep():
        nonlocal queue
        queue = Queue()

    await on_ready(keep)
    queue.take("a")  # expect: unawaited-call


async def test_made_under_any_loop(runner):
    async def connect():
        return Queue()

    runner.loop.run_until_complete(connect()).take("a")  # expect: unawaited-call


async def test_generated_methods_are_alike():
    client = Generated()
    await client.create_stack("a")
    client.delete_stack("a")  # expect: unawaited-call


async def test_which_error_is_raised_at_once():
    with pytest.raises(LookupError):
        Queue().take_checked("")
    with pytest.raises(AttributeError):
        Cluster().splice()
    with pytest.raises(TimeoutError):
        Queue().take_checked("a")  # expect: unawaited-call
