"""Answer each question once, and remember which files the answer rests on."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_MAX_DEPTH = 250
_PROVISIONAL = 1
_PENDING = object()


class Memo:
    """`consulted` is a set of bits, one for each file or folder that was read.

    An answer that was cut short by a cycle depends on where the cycle was entered, so it is
    forgotten once the outermost question is answered. That keeps findings independent of order.
    """

    def __init__(self) -> None:
        self.consulted = 0
        self._bits: dict[str, int] = {}
        self._depth = 0
        self._provisional: list[tuple[dict[object, Any], object]] = []

    def consult(self, path: str) -> None:
        bit = self._bits.get(path)
        if bit is None:
            bit = self._bits[path] = 2 << len(self._bits)
        self.consulted |= bit

    def consulted_paths(self) -> list[str]:
        return [path for path, bit in self._bits.items() if bit & self.consulted]

    def recall(
        self, store: dict[object, Any], key: object, fallback: T, work: Callable[..., T], *args: Any
    ) -> T:
        """`work(*args)`, or `fallback` where the question leads back to itself."""
        entry = store.get(key)
        if entry is _PENDING or (entry is None and self._depth >= _MAX_DEPTH):
            self.consulted |= _PROVISIONAL
            return fallback
        answer: T
        if entry is not None:
            answer, consulted = entry
            self.consulted |= consulted
            return answer
        outer, self.consulted = self.consulted, 0
        store[key] = _PENDING
        self._depth += 1
        try:
            answer = work(*args)
            store[key] = answer, self.consulted
            if self.consulted & _PROVISIONAL:
                self._provisional.append((store, key))
            return answer
        except BaseException:
            del store[key]
            raise
        finally:
            self._depth -= 1
            self.consulted |= outer
            if not self._depth and self.consulted & _PROVISIONAL:
                self.consulted ^= _PROVISIONAL
                while self._provisional:
                    store, key = self._provisional.pop()
                    del store[key]
