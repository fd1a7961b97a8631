"""Colour and the progress bar, which are shown only on a terminal."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from reactlint.run.runner import Progress

_SECONDS_BEFORE_PROGRESS = 1.0


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (
        sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))
    )


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Progress | None]:
    """Yield a callback that shows progress, or None if no bar is wanted.

    The bar appears only after a second, so a short run never imports rich.
    """
    if quiet or not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    bar: Any = None

    def update(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS:
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = stack.enter_context(
                Bar(console=Console(stderr=True), transient=True, auto_refresh=False)
            )
            bar.add_task("Linting", total=total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, refresh=done % (1 + total // 100) == 0)

    with ExitStack() as stack:
        yield update
