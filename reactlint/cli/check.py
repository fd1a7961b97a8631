"""The `check` command."""

import os
import sys
from collections.abc import Callable
from typing import Any

import click

from reactlint import reports
from reactlint.base.errors import ReactlintError
from reactlint.base.findings import UNREADABLE, Report
from reactlint.cli.conflicts import STANDARD_INPUT, refuse_conflicts
from reactlint.cli.output import write_diff, write_report, write_source
from reactlint.cli.summary import summary
from reactlint.cli.terminal import progress_bar
from reactlint.config.settings import Names, Options
from reactlint.reports.text import printable
from reactlint.run.runner import Run


def _split_selectors(_context: object, _option: object, given: Names) -> Names:
    """Return the single rule selectors in an option's values, such as `RL1,RL2 RL3`."""
    return tuple(word for text in given for word in text.replace(",", " ").split())


_Decorator = Callable[[Callable[..., int]], Callable[..., int]]


def _rules_option(name: str, text: str) -> _Decorator:
    return click.option(name, multiple=True, metavar="RULES", callback=_split_selectors, help=text)


def _flag(name: str, text: str) -> _Decorator:
    return click.option(*name.split(), is_flag=True, help=text)


def _parse_environment(_context: object, _option: object, given: str | None) -> str | bool | None:
    if given == "":  # This comes from `--environment "$UNSET"`.
        raise click.BadParameter("the value is empty; give a path, or `false`")
    return {"false": False, "true": True}.get(given or "", given)


environment_option = click.option(
    "--environment",
    metavar="PATH",
    callback=_parse_environment,
    help="Read installed packages from this virtual environment or Python. `false` reads none.",
)


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@_rules_option("--select", "Run only these rules: comma-separated codes, prefixes, names or ALL.")
@_rules_option("--extend-select", "Run these rules as well.")
@_rules_option("--ignore", "Do not run these rules.")
@_flag("--fix", "Apply the safe fixes, which can only make a test stricter.")
@_flag("--unsafe-fixes", "With --fix or --diff, also apply fixes that change how a test waits.")
@_flag("--diff", "Show what --fix would change, and write nothing.")
@click.option(
    "--output-format",
    type=click.Choice(reports.FORMATS),
    default="full",
    show_default=True,
    help="The format of the report.",
)
@click.option("-o", "--output-file", metavar="FILE", help="Write the report or the diff to FILE.")
@_flag("--statistics", "Count findings by rule and by file, and total the reported sleeps.")
@_flag("--show-limits", "List the files in which the analysis stopped at one of its limits.")
@_flag("--errors-only", "Neither report nor fix warnings.")
@click.option(
    "--fail-on",
    type=click.Choice(["warning", "error"]),
    default="warning",
    show_default=True,
    help="Exit with 1 if a finding is at least this severe.",
)
@_flag("--exit-zero", "Exit with 0 even if there are findings.")
@click.option("--baseline", metavar="FILE", help="Use this baseline instead of the project's.")
@_flag("--write-baseline", "Accept the current findings, so that only new ones are reported.")
@_flag("--prune-baseline", "Remove the baseline entries that no longer match a finding.")
@_flag("--no-baseline", "Also report the findings that are in the baseline.")
@click.option(
    "--changed-since",
    metavar="REF",
    help="Report only the findings that are new, or in a changed function, "
    "since the merge base with REF.",
)
@click.option("--config", metavar="FILE", help="Use this settings file for every file.")
@_flag("--isolated", "Ignore all settings files.")
@environment_option
@_flag("--force-exclude", "Skip excluded and non-test files even if they are given as a PATH.")
@click.option("--stdin-filename", metavar="PATH", help="Lint standard input as this file.")
@_flag("--load-plugins", "Load the project's `plugins` even when linting standard input.")
@_flag("-n --no-cache", "Neither read nor write the cache.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    help="The number of processes. By default this is chosen from the number of CPUs "
    "and the size of the files.",
)
@_flag("-q --quiet", "Do not print the summary.")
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
    if reads_stdin and (others := [path for path in paths if path not in ("-", stdin_filename)]):
        raise click.UsageError(f"standard input cannot be linted together with {others[0]}")
    given = {f"--{name.replace('_', '-')}" for name, value in chosen.items() if value}
    given.add(f"--output-format {output_format}")
    if reads_stdin:
        given.add(STANDARD_INPUT)
    refuse_conflicts(given)
    show_statistics = chosen.pop("statistics")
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
        write_diff(report, output_file)
    else:
        stdout_is_taken = fixed_source is not None
        write_report(
            report, output_format, run.explain, output_file, show_statistics, stdout_is_taken
        )
    if fixed_source is not None:
        write_source(fixed_source)
    for note in report.notes:
        print(f"reactlint: note: {printable(note)}", file=sys.stderr)
    for error in report.errors:
        print(f"reactlint: {printable(error)}", file=sys.stderr)
    if not quiet:
        print(summary(report, options, given), file=sys.stderr)
    fails = any(fail_on == "warning" or finding.severity == "error" for finding in report.findings)
    if options.diff:
        fails = bool(report.diff) or any(finding.code == UNREADABLE for finding in report.findings)
    return 2 if report.errors else int(fails and not exit_zero)


def _lint_stdin(run: Run, name: str | None) -> tuple[Report, bytes]:
    """Return the report on standard input, and its source after any fixes."""
    try:
        source, path = sys.stdin.buffer.read(), os.path.abspath(name or "-")
    except OSError as error:
        raise ReactlintError(f"cannot read standard input: {error.strerror}") from error
    if name and run.options.force_exclude and not run.discovery.wants(path):
        return run.skip_source(), source
    return run.lint_source(source, path)
