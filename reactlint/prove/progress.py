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
    def stage(self, label: str, tests: int) -> Iterator[Callable[[], None]]:
        """A bar on a terminal, and one line elsewhere. What it gives counts a test."""
        label = f"{label}: {counted(tests, 'test')}"
        with click.progressbar(length=tests, label=label, file=sys.stderr, hidden=not tests) as bar:
            yield lambda: bar.update(1)
