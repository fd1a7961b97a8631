"""Write a command's report, diff or fixed source to a file or to standard output."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from reactlint import reports
from reactlint.base.errors import ReactlintError
from reactlint.base.findings import UNREADABLE, Finding, Report
from reactlint.cli.terminal import wants_colour
from reactlint.reports import concise, full, statistics
from reactlint.reports.text import printable


def write_report(
    report: Report,
    output_format: str,
    explain: Callable[[Finding], str],
    path: str | None,
    counts: bool,
    stdout_is_taken: bool,
) -> None:
    """Write the report to `path`, or else to standard output.

    It goes to standard error if standard output is taken by the fixed source. With `counts`, the
    statistics replace a report for people, and accompany any other on standard error.
    """
    if output_format == "full" and wants_colour() and not (counts or path or stdout_is_taken):
        with _standard_output():
            full.show(report)
        return
    if counts and output_format in reports.FOR_PEOPLE:
        text = statistics.render(report)
    else:
        text = reports.render(report, output_format, explain)
        if counts:
            sys.stderr.write(statistics.render(report))
    if path is not None:
        _save(text.encode(), path)
    elif stdout_is_taken:
        sys.stderr.write(text)
    else:
        write_text(text)


def write_diff(report: Report, path: str | None) -> None:
    """Write the diff, and list on standard error the code that could not be read."""
    if path is not None:
        _save(report.diff, path)
    elif sys.stdout.isatty():
        text = report.diff.decode(errors="backslashreplace").replace("\r\n", "\n")
        write_text(printable(text, keep="\n\t"))
    else:
        write_source(report.diff)  # The bytes must be exact, so that `git apply` accepts them.
    unread = [finding for finding in report.findings if finding.code == UNREADABLE]
    sys.stderr.write(concise.render(report._replace(findings=unread)))


def write_text(text: str) -> None:
    with _standard_output():
        sys.stdout.write(text)


def write_source(source: bytes) -> None:
    with _standard_output():
        sys.stdout.buffer.write(source)


@contextmanager
def _standard_output() -> Iterator[None]:
    """Flush standard output after the block, and turn a failed write into a clear error."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ReactlintError(f"cannot write to standard output: {error.strerror}") from error


def _save(content: bytes, path: str) -> None:
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
    except OSError as error:
        raise ReactlintError(f"{path}: cannot write the file: {error.strerror}") from error
