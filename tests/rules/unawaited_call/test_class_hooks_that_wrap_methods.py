"""A hook that wraps members makes them unknown. One that only registers the class does not."""

import asyncio
import dataclasses
import inspect
from abc import ABCMeta

import remoting

REGISTRY = {}


def blocking(method):
    return lambda *args: asyncio.run(method(*args))


def wrap_all(cls):
    for name, method in inspect.getmembers(cls, inspect.iscoroutinefunction):
        setattr(cls, name, blocking(method))


class RewritesNamespace(type):
    def __new__(mcs, name, bases, namespace):
        for key, member in list(namespace.items()):
            wrapped = blocking(member)
            namespace[key] = wrapped
        return super().__new__(mcs, name, bases, namespace)


class RebuildsNamespace(type):
    def __new__(mcs, name, bases, namespace):
        return super().__new__(mcs, name, bases, {k: blocking(v) for k, v in namespace.items()})


class Registers(ABCMeta):
    def __init__(cls, name, bases, namespace):
        REGISTRY[name] = cls
        cls.label = name.lower()


class Facade:
    def __init_subclass__(cls):
        wrap_all(cls)


def blocking_close(cls):
    cls.close = blocking(cls.close)
    return cls


class Rewritten(metaclass=RewritesNamespace):
    async def rent(self): ...


class Rebuilt(metaclass=RebuildsNamespace):
    async def rent(self): ...


class Subclassed(Facade):
    async def rent(self): ...


class UnknownMetaclass(metaclass=remoting.Proxied):
    async def rent(self): ...


@remoting.actor(cpus=1)
class UnknownDecorator:
    async def rent(self): ...


class WrappedAfterwards:
    async def rent(self): ...


wrap_all(WrappedAfterwards)


class WrappedByItself:
    def __init__(self):
        self.rent = blocking(self.rent)

    async def rent(self): ...


@blocking_close
class PartlyWrapped:
    async def rent(self): ...
    async def close(self): ...


@dataclasses.dataclass
class Registered(metaclass=Registers):
    async def rent(self): ...


async def test_methods_that_a_hook_may_wrap_are_left_alone():
    Rewritten().rent()
    Rebuilt().rent()
    Subclassed().rent()
    UnknownMetaclass().rent()
    UnknownDecorator().rent()
    WrappedAfterwards().rent()
    WrappedByItself().rent()
    PartlyWrapped().close()


async def test_methods_that_no_hook_sets():
    PartlyWrapped().rent()  # expect: unawaited-call
    Registered().rent()  # expect: unawaited-call
