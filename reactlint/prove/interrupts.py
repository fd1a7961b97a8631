"""Turn Ctrl-C, SIGTERM and SIGHUP into one KeyboardInterrupt, raised when no test is running."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


class Interrupts:
    def __init__(self) -> None:
        self.count = 0
        self._is_deferred = False

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Handle the signals, except any that the caller ignores, as `nohup` does."""
        numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
        before = {
            number: signal.signal(number, self._on_signal)
            for number in numbers
            if signal.getsignal(number) is not signal.SIG_IGN
        }
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _on_signal(self, *_: object) -> None:
        self.count += 1
        if self.count == 1 and not self._is_deferred:
            raise KeyboardInterrupt

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Only count the signals inside this block, and raise KeyboardInterrupt after it."""
        self._is_deferred = True
        try:
            yield
        finally:
            self._is_deferred = False
        if self.count:
            raise KeyboardInterrupt
