"""The `prove` command. What it needs is imported only when it runs."""

import math
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from reactlint.base.findings import Report
from reactlint.cli.output import write_diff, write_text
from reactlint.reports.text import printable

_PYTEST_ARGUMENTS = "reactlint.pytest_arguments"
_INTERRUPTED = 130


class _PassingOn(click.Command):
    """What follows `--` is for pytest."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_PYTEST_ARGUMENTS] = tuple(args[end + 1 :])
        return super().parse_args(ctx, args[:end])


@click.command(cls=_PassingOn)
@click.argument("paths", nargs=-1, metavar="[PATH]... [-- PYTEST_ARGUMENTS...]")
@click.option("--fix", is_flag=True, help="Rewrite the needed sleeps whose tests then pass.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    metavar="N",
    help="How often a failure must show (3 times at least), and a rewrite must pass.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="When a test counts as hung. By default 60, and then what its first run suggests.",
)
@click.option("--python", metavar="PATH", help="Run this Python's pytest, not the project's.")
@click.option(
    "--output-format", type=click.Choice(["full", "json"]), default="full", show_default=True
)
@click.pass_context
def prove(
    context: click.Context, /, paths: tuple[str, ...], output_format: str, **chosen: Any
) -> int:
    """Run the tests with each sleep cut and late, to show which they depend on."""
    if chosen["diff"] and output_format == "json":
        raise click.UsageError("--diff cannot be used with --output-format json")
    if math.isnan(chosen["timeout"] or 0):
        raise click.UsageError("--timeout must be a number")
    from reactlint.prove import report
    from reactlint.prove.runner import PytestFailed
    from reactlint.prove.session import Request, Session

    session = Session(Request(pytest_arguments=context.meta[_PYTEST_ARGUMENTS], **chosen))
    status = 0
    try:
        with _ending_as_interrupt():
            session.run(list(paths or ["."]))
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except PytestFailed as error:
        session.errors.append(str(error))
        if error.output:
            print(printable(error.output, keep="\n"), file=sys.stderr)
    judgements = session.judgements
    if status or not session.errors or any(it.tests for it in judgements):
        text = (report.as_json if output_format == "json" else report.as_text)(judgements)
        if chosen["diff"]:
            sys.stderr.write(text)
            write_diff(Report([], [], [], diff=session.diff), None)
        else:
            write_text(text)
        print(report.summary(judgements), file=sys.stderr)
    for line in (*(f"note: {it}" for it in session.notes), *session.errors):
        print(f"reactlint: {printable(line)}", file=sys.stderr)
    return status or (2 if session.errors else int(any(it.is_a_fault for it in judgements)))


@contextmanager
def _ending_as_interrupt() -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
