"""The `prove` command. What it needs is imported only when it runs."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from reactlint.base.errors import ReactlintError
from reactlint.base.findings import Report
from reactlint.cli.output import write_diff, write_text
from reactlint.config.layout import Layouts
from reactlint.reports.text import printable

if TYPE_CHECKING:
    from reactlint.prove.interrupts import Interrupts
    from reactlint.prove.suite import Request

_PYTEST_ARGUMENTS = "reactlint.pytest_arguments"
_INTERRUPTED = 130


class _PassingOn(click.Command):
    """A command that passes what follows `--` on to pytest."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_PYTEST_ARGUMENTS] = tuple(args[end + 1 :])
        return super().parse_args(ctx, args[:end])


@click.command(cls=_PassingOn)
@click.argument("targets", nargs=-1, metavar="[PATH|NODE_ID]... [-- PYTEST_ARGUMENTS...]")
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
    context: click.Context, /, output_format: str, fix: bool, diff: bool, **chosen: Any
) -> int:
    """Run the tests with each sleep removed and late, to show which they depend on."""
    if diff and output_format == "json":
        raise click.UsageError("--diff cannot be used with --output-format json")
    if math.isnan(chosen["timeout"] or 0):
        raise click.UsageError("--timeout must be a number")
    from reactlint.engine.linter import room_to_recurse
    from reactlint.prove.interrupts import Interrupts
    from reactlint.prove.suite import Request

    request = Request(pytest_arguments=context.meta[_PYTEST_ARGUMENTS], **chosen)
    interrupts = Interrupts()
    with interrupts.installed(), room_to_recurse():
        status = _prove_sleeps(request, interrupts, output_format, fix, diff)
    return _INTERRUPTED if interrupts.count else status


def _prove_sleeps(
    request: Request, interrupts: Interrupts, output_format: str, fix: bool, diff: bool
) -> int:
    from reactlint.prove.sleeps import report
    from reactlint.prove.sleeps.session import OPTIONS, SleepSession
    from reactlint.prove.suite import Suite

    suite = Suite(request, Layouts(OPTIONS), interrupts)
    session = SleepSession(suite, fix, diff)
    errors = [*_errors_of(session.run), *session.errors]
    judgements = session.judgements
    if not errors or any(judgement.tests for judgement in judgements):
        text = (report.as_json if output_format == "json" else report.as_text)(judgements)
        if diff:
            sys.stderr.write(text)
            write_diff(Report([], [], [], diff=session.diff), None)
        else:
            write_text(text)
        print(report.summary(judgements), file=sys.stderr)
    for line in (*(f"note: {note}" for note in suite.notes), *errors):
        print(f"reactlint: {printable(line)}", file=sys.stderr)
    return 2 if errors else int(any(judgement.is_a_fault for judgement in judgements))


def _errors_of(run: Callable[[], None]) -> list[str]:
    """Run the experiments, and return the error that ended them early, if there was one."""
    from reactlint.prove.runner import PytestFailed

    try:
        run()
    except KeyboardInterrupt:
        pass
    except ReactlintError as error:
        if isinstance(error, PytestFailed) and error.output:
            print(printable(error.output, keep="\n"), file=sys.stderr)
        return [str(error)]
    return []
