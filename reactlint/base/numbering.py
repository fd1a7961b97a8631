"""Stores many large sets of the same items cheaply, each as the bits of one integer."""

import re
from collections.abc import Hashable, Iterable
from itertools import compress
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

_DIGITS_AS_FLAGS = bytes.maketrans(b"01", b"\0\1")


class Numbering(Generic[T]):
    """Gives each item the next free bit. Items keep their bits."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self.items = list(items)
        self._numbers = {item: number for number, item in enumerate(self.items)}

    def number_of(self, item: T) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number

    def replace(self, number: int, item: T) -> None:
        """Put an item in the place of the one with this number, in every set."""
        self._numbers.pop(self.items[number], None)
        self.items[number], self._numbers[item] = item, number

    def pack(self, items: Iterable[T]) -> int:
        """Return the integer that stands for a set of items."""
        numbers = list(map(self.number_of, items))
        digits = bytearray(b"0") * (len(self.items) + 1)
        for number in numbers:
            digits[number] = 49  # The digit 1.
        return int(digits[::-1], 2)

    def unpack(self, bits: int) -> list[T]:
        """Return the items that an integer stands for."""
        return list(compress(self.items, _digits(bits).translate(_DIGITS_AS_FLAGS)))


def numbers_in(bits: int) -> list[int]:
    """Return the positions of the bits that are set."""
    return [found.start() for found in re.finditer(b"1", _digits(bits))]


def _digits(bits: int) -> bytes:
    """Return the binary digits, lowest first."""
    return format(bits, "b")[::-1].encode()
