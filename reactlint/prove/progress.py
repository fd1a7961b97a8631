"""Say what is being run, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from reactlint.reports.text import counted, printable


class Progress:
    def say(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)

    @contextmanager
    def stage(self, label: str, count: int, unit: str = "trial") -> Iterator[Callable[[], None]]:
        """A bar on a terminal, and one line elsewhere. What it gives counts one more as done."""
        label = f"{label}: {counted(count, unit)}"
        with click.progressbar(length=count, label=label, file=sys.stderr, hidden=not count) as bar:
            yield lambda: bar.update(1)
            bar.update(count - bar.pos)  # The rest were not needed.
