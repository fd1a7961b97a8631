"""The `prove` command. What it needs is imported only when it runs."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from reactlint import reports
from reactlint.base.errors import ReactlintError
from reactlint.base.findings import Report
from reactlint.cli.conflicts import refuse_conflicts
from reactlint.cli.output import write_diff, write_report, write_text
from reactlint.cli.summary import hidden_findings
from reactlint.config.layout import Layouts
from reactlint.config.settings import Options
from reactlint.reports.statistics import by_rule
from reactlint.reports.text import counted, printable

if TYPE_CHECKING:
    from reactlint.prove.suite import Suite

_PYTEST_ARGUMENTS = "reactlint.pytest_arguments"
_INTERRUPTED = 130
_LARGEST_DELAY = 0.3
_SECONDS = click.FloatRange(min=0, max=86_400, min_open=True)
_FOR_FINDINGS = (
    "--baseline", "--write-baseline", "--prune-baseline", "--no-baseline", "--output-file",
    *(f"--output-format {name}" for name in reports.FORMATS if name not in ("full", "json")),
)  # fmt: skip


class _PassingOn(click.Command):
    """A command that passes what follows `--` on to pytest."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_PYTEST_ARGUMENTS] = tuple(args[end + 1 :])
        return super().parse_args(ctx, args[:end])


@click.command(cls=_PassingOn)
@click.argument("targets", nargs=-1, metavar="[PATH|NODE_ID]... [-- PYTEST_ARGUMENTS...]")
@click.option("--flakes", is_flag=True, help="Report the tests that fail under a short delay.")
@click.option("--checks", is_flag=True, help="Report the checks that never run or cannot fail.")
@click.option("--fix", is_flag=True, help="Write the cure for each sleep that has one.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option(
    "--delay",
    type=_SECONDS,
    metavar="SECONDS",
    help=f"The largest delay that --flakes tries; by default {_LARGEST_DELAY}.",
)
@click.option(
    "--replay",
    metavar="KIND:SECONDS",
    help="Run a flaky test under the delay that its finding names, such as timer:0.1, and show "
    "pytest's output. With `plain`, rerun it with no delay.",
)
@click.option("--changed-since", metavar="REV", help="Run only the tests that are new or changed.")
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    metavar="N",
    help="How often a failure must show (3 times at least), and a cure must pass.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="When a test counts as hung. By default 60, and then what its first run suggests.",
)
@click.option("--python", metavar="PATH", help="Run this Python's pytest, not the project's.")
@click.option(
    "--output-format", type=click.Choice(reports.FORMATS), default="full", show_default=True
)
@click.option("-o", "--output-file", metavar="FILE", help="Write the findings here.")
@click.option("--baseline", metavar="FILE", help="Use this baseline instead of the project's.")
@click.option("--write-baseline", is_flag=True, help="Accept the present findings.")
@click.option("--prune-baseline", is_flag=True, help="Remove the baseline's stale entries.")
@click.option("--no-baseline", is_flag=True, help="Report what the baseline holds, too.")
@click.pass_context
def prove(context: click.Context, /, **chosen: Any) -> int:
    """Run the tests to show which sleeps matter, which tests flake, or which checks are dead."""
    _refuse_misuse(chosen)
    from reactlint.engine.linter import room_to_recurse
    from reactlint.prove.interrupts import Interrupts
    from reactlint.prove.suite import Request, Suite

    chosen["pytest_arguments"] = context.meta[_PYTEST_ARGUMENTS]
    request = Request(*(chosen[field] for field in Request._fields))
    interrupts = Interrupts()
    with interrupts.installed(), room_to_recurse():
        suite = Suite(request, Layouts(Options(cache=False)), interrupts)
        if chosen["replay"] is not None:
            status = _replay(suite, chosen["replay"])
        elif chosen["flakes"] or chosen["checks"]:
            status = _report_findings(suite, chosen)
        else:
            status = _judge_sleeps(suite, chosen)
    return _INTERRUPTED if interrupts.count else status


def _refuse_misuse(chosen: dict[str, Any]) -> None:
    given = {f"--{name.replace('_', '-')}" for name, value in chosen.items() if value}
    given.add(f"--output-format {chosen['output_format']}")
    refuse_conflicts(given)
    for option in ("timeout", "delay"):
        if math.isnan(chosen[option] or 0):
            raise click.UsageError(f"--{option} must be a number")
    if "--delay" in given and "--flakes" not in given:
        raise click.UsageError("--delay needs --flakes")
    mode = next((name for name in ("--replay", "--flakes", "--checks") if name in given), None)
    for option in sorted(given.intersection(_FOR_FINDINGS)) if mode is None else ():
        raise click.UsageError(f"{option} needs --flakes or --checks")
    refused = ["--fix", "--diff"] if mode else []
    if mode == "--replay":
        refused += ["--checks", "--delay", "--output-format json", *_FOR_FINDINGS]
    for option in sorted(given.intersection(refused)):
        raise click.UsageError(f"{option} cannot be used with {mode}")


def _judge_sleeps(suite: Suite, chosen: dict[str, Any]) -> int:
    from reactlint.prove.sleeps import report
    from reactlint.prove.sleeps.session import SleepSession

    session = SleepSession(suite, chosen["fix"], chosen["diff"])
    errors = [*_errors_of(session.run, suite), *session.errors]
    judgements = session.judgements
    if not errors or any(judgement.tests for judgement in judgements):
        text = (report.as_json if chosen["output_format"] == "json" else report.as_text)(judgements)
        if chosen["diff"]:
            sys.stderr.write(text)
            write_diff(Report([], [], [], diff=session.diff), None)
        else:
            write_text(text)
        print(report.summary(judgements, session.timings), file=sys.stderr)
    _print_remarks(suite.notes, errors)
    return 2 if errors else int(any(judgement.is_a_fault for judgement in judgements))


def _report_findings(suite: Suite, chosen: dict[str, Any]) -> int:
    from reactlint.prove.findings import Findings
    from reactlint.prove.session import Session

    options = Options(
        baseline=chosen["baseline"],
        use_baseline=not chosen["no_baseline"],
        write_baseline=chosen["write_baseline"],
        prune_baseline=chosen["prune_baseline"],
    )
    findings = Findings(suite, options)
    largest_delay = (chosen["delay"] or _LARGEST_DELAY) if chosen["flakes"] else 0
    session = Session(suite, chosen["checks"], largest_delay)
    errors = _errors_of(session.run, suite)
    report = findings.report(session, errors)
    explanations = {rule.code: rule.explanation for rule in session.rules}
    write_report(
        report,
        chosen["output_format"],
        lambda finding: explanations[finding.code],
        chosen["output_file"],
        counts=False,
        stdout_is_taken=False,
    )
    _print_remarks(report.notes, errors)
    if report.findings or not errors:
        counts = ", ".join(
            counted(count, f"{name} finding") for (_, name), count in by_rule(report.findings)
        )
        summary = f"Ran {counted(session.tests_run, 'test')}: {counts or 'no findings'}."
        if suite.changed_tests == {}:
            summary = "No test is new or changed."
        print(summary, *hidden_findings(report, options), file=sys.stderr)
    return 2 if errors else int(bool(report.findings))


def _replay(suite: Suite, delay: str) -> int:
    from reactlint.prove.flakes.replay import Replay

    replay = Replay(suite, delay)
    errors = _errors_of(replay.run, suite)
    write_text(printable(replay.output, keep="\n\t"))
    _print_remarks(suite.notes, errors)
    if replay.runs and not errors and not replay.has_failed:
        runs = counted(replay.runs, "run")
        print(f"The failure did not come back in {runs} with --replay {delay}.", file=sys.stderr)
    return 2 if errors else int(replay.has_failed)


def _errors_of(run: Callable[[], None], suite: Suite) -> list[str]:
    """Run the experiments, and return the error that ended them early, if there was one."""
    from reactlint.prove.runner import PytestFailed

    try:
        run()
    except KeyboardInterrupt:
        suite.notes.append("the run was interrupted, so its results are incomplete")
    except ReactlintError as error:
        if isinstance(error, PytestFailed) and error.output:
            print(printable(error.output, keep="\n"), file=sys.stderr)
        return [str(error)]
    return []


def _print_remarks(notes: Iterable[str], errors: Iterable[str]) -> None:
    for line in (*(f"note: {note}" for note in notes), *errors):
        print(f"reactlint: {printable(line)}", file=sys.stderr)
