import functools
from contextlib import asynccontextmanager
from typing import Generic, Optional, Self, TypeVar

from . import ledger

T = TypeVar("T")


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper


def made_sync(function):
    def wrapper(*args):
        run(function(*args))
    return wrapper


class Door:
    async def open(self): ...


class Rack(Generic[T]):
    def top(self) -> T: ...


class Base:
    def __init__(self, door):
        self.door = door


class Kiln(Base):
    spare: "Optional[Door]" = None
    def __init__(self):
        super().__init__(Door())
        self.hatch = Door()

    @property
    def vent(self) -> "Door": ...
    def lit(self) -> Self: ...
    def rack(self) -> Rack[Door]: ...
    @classmethod
    async def build(cls):
        return cls()

    @asynccontextmanager
    async def opened(self):
        yield self.hatch

    @logged
    async def fire(self): ...
    @made_sync
    async def cool(self): ...
