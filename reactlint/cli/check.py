"""The `check` command."""

import os
import sys
from collections.abc import Callable
from typing import Any

import click

from reactlint import reports
from reactlint.base.errors import ReactlintError
from reactlint.base.findings import UNREADABLE, Report
from reactlint.cli.terminal import progress_bar, summary, wants_colour
from reactlint.config.settings import Names, Options
from reactlint.reports import full, statistics
from reactlint.reports.text import printable
from reactlint.run.discovery import is_wanted
from reactlint.run.runner import Run


def _selectors(_context: object, _option: object, given: Names) -> Names:
    return tuple(word for text in given for word in text.replace(",", " ").split())


_Decorator = Callable[[Callable[..., int]], Callable[..., int]]


def _rules_option(name: str, text: str) -> _Decorator:
    return click.option(name, multiple=True, metavar="RULES", callback=_selectors, help=text)


def _flag(name: str, text: str) -> _Decorator:
    return click.option(*name.split(), is_flag=True, help=text)


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@_rules_option("--select", "Run only these: codes, prefixes, names or ALL, with commas between.")
@_rules_option("--extend-select", "Run these as well.")
@_rules_option("--ignore", "Do not run these.")
@_flag("--fix", "Apply the fixes that only make a test stricter.")
@_flag("--unsafe-fixes", "With --fix or --diff, also apply those that rewrite how a test waits.")
@_flag("--diff", "Show what --fix would change, and write nothing.")
@click.option(
    "--output-format", type=click.Choice(reports.FORMATS), default="full", show_default=True
)
@click.option("-o", "--output-file", metavar="FILE", help="Write the report here.")
@_flag("--statistics", "Count the findings by rule, and the seconds in flagged sleeps.")
@click.option(
    "--fail-on",
    type=click.Choice(["warning", "error"]),
    default="warning",
    show_default=True,
    help="The least severity that exits 1.",
)
@_flag("--exit-zero", "Exit 0 even with findings.")
@click.option("--baseline", metavar="FILE", help="Use this baseline instead of the project's.")
@_flag("--write-baseline", "Accept the present findings, so that only new ones are reported.")
@_flag("--prune-baseline", "Remove the baseline's stale entries, and add none.")
@_flag("--no-baseline", "Report what the baseline holds, too.")
@click.option(
    "--changed-since", metavar="REF", help="Report only functions changed since the merge base."
)
@click.option("--config", metavar="FILE", help="Use this settings file for every file.")
@_flag("--isolated", "Use no settings file.")
@_flag("--force-exclude", "Skip named files that are excluded or are not test code.")
@click.option("--stdin-filename", metavar="PATH", help="Lint standard input as this file.")
@_flag("--load-plugins", "For standard input, run the code that the project lists in `plugins`.")
@_flag("-n --no-cache", "Neither read nor write the cache.")
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Processes to use; by default, as many as pay."
)
@_flag("-q --quiet", "Print the report and errors only.")
def check(
    paths: Names,
    output_format: str,
    output_file: str | None,
    fail_on: str,
    exit_zero: bool,
    stdin_filename: str | None,
    quiet: bool,
    **chosen: Any,
) -> int:
    """Lint test files. PATH is a file, a folder (by default `.`), or `-` for standard input."""
    reads_stdin = "-" in paths or stdin_filename is not None
    counts = chosen.pop("statistics")
    _refuse_conflicts(paths, reads_stdin, chosen)
    chosen["select"] = chosen["select"] or None
    chosen["load_plugins"] |= not reads_stdin
    options = Options(
        cache=not chosen.pop("no_cache"), use_baseline=not chosen.pop("no_baseline"), **chosen
    )
    run = Run(options)
    fixed_source = None
    if reads_stdin:
        report, source = _lint_stdin(run, stdin_filename)
        fixed_source = source if options.fix and not options.diff else None
    else:
        with progress_bar(quiet) as progress:
            report = run.lint_paths(list(paths or ["."]), progress)

    if options.diff:
        _show_diff(report.diff)
    elif (
        output_format == "full"
        and wants_colour()
        and not (counts or output_file)
        and fixed_source is None
    ):
        full.show(report)
    else:
        is_text = output_format in ("full", "concise")
        text = (
            statistics.render(report)
            if counts and is_text
            else reports.render(report, output_format, run.explain)
        )
        if counts and not is_text:
            sys.stderr.write(statistics.render(report))
        _write_report(text, output_file, stdout_is_taken=fixed_source is not None)
    if fixed_source is not None:
        sys.stdout.buffer.write(fixed_source)
    sys.stdout.flush()
    for error in report.errors:
        print(f"reactlint: {printable(error)}", file=sys.stderr)
    if not quiet:
        print(*summary(report, options), file=sys.stderr)
    fails = any(fail_on == "warning" or it.severity == "error" for it in report.findings)
    if options.diff:
        fails = bool(report.diff) or any(it.code == UNREADABLE for it in report.findings)
    return 2 if report.errors else int(fails and not exit_zero)


def _refuse_conflicts(paths: Names, reads_stdin: bool, chosen: dict[str, Any]) -> None:
    if reads_stdin and len(paths) > 1:
        raise click.UsageError("standard input cannot be linted together with other paths")
    given = {f"--{name.replace('_', '-')}" for name, value in chosen.items() if value}
    given |= {"standard input"} if reads_stdin else set()
    updates = ("--write-baseline", "--prune-baseline")
    conflicts = [
        ("--config", "--isolated"),
        ("--baseline", "--no-baseline"),
        ("--changed-since", "standard input"),
        updates,
        *((it, other) for it in updates for other in ("--no-baseline", "--diff", "standard input")),
    ]
    for one, other in conflicts:
        if {one, other} <= given:
            raise click.UsageError(f"{one} cannot be used with {other}")


def _lint_stdin(run: Run, name: str | None) -> tuple[Report, bytes]:
    source, path = sys.stdin.buffer.read(), os.path.abspath(name or "-")
    if name and run.options.force_exclude and not is_wanted(path, run.layouts):
        return Report([], [], []), source
    return run.lint_source(source, path)


def _show_diff(diff: bytes) -> None:
    if sys.stdout.isatty():
        text = diff.decode(errors="backslashreplace").replace("\r\n", "\n")
        sys.stdout.write(printable(text, keep="\n\t"))
    else:
        sys.stdout.buffer.write(diff)  # Exact, so that `git apply` takes it.


def _write_report(text: str, path: str | None, stdout_is_taken: bool) -> None:
    if path is None:
        (sys.stderr if stdout_is_taken else sys.stdout).write(text)
        return
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise ReactlintError(f"{path}: cannot write the report: {error.strerror}") from error
