"""What the command line shows only to a person: colour, progress and the closing summary."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from reactlint.base.findings import Report
from reactlint.config.settings import Options
from reactlint.reports.text import counted
from reactlint.run.runner import Progress

_SECONDS_BEFORE_PROGRESS = 1.0


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (
        sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))
    )


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Progress | None]:
    """It appears only once a run has proved long, so a short one never imports rich."""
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


def summary(report: Report, options: Options) -> list[str]:
    found, files = len(report.findings), counted(len(report.files), "file")
    lines = [f"{counted(found, 'finding') if found else 'No findings'} in {files}."]
    if report.fixed:
        lines.append(f"{'Would fix' if options.diff else 'Fixed'} {report.fixed}.")
    safety = [finding.fix.safe for finding in report.findings if finding.fix]
    if any(safety) and not options.diff:
        lines.append(f"{sum(safety)} fixable with --fix.")
    if not all(safety) and not options.diff:
        lines.append(f"{safety.count(False)} fixable with --fix --unsafe-fixes.")
    if options.write_baseline:
        lines.append(f"Wrote {counted(report.baselined, 'finding')} to the baseline.")
    elif report.baselined:
        lines.append(f"{report.baselined} more in the baseline.")
    if report.skipped:
        lines.append(f"{report.skipped} more in functions that have not changed.")
    stale = counted(report.stale, "stale baseline entry", "stale baseline entries")
    if report.stale and (options.write_baseline or options.prune_baseline):
        lines.append(f"Removed {stale}.")
    elif report.stale:
        lines.append(f"{stale}; --prune-baseline removes them.")
    return lines
