"""The summary at the end of a run: what was found, what is hidden, and where to start."""

from collections.abc import Iterator, Set

from reactlint.base.findings import Report, shown_path
from reactlint.cli.conflicts import can_be_added
from reactlint.config.settings import Options
from reactlint.reports.statistics import by_file, by_rule, by_severity
from reactlint.reports.text import counted, printable

_LONG_REPORT = 20


def summary(report: Report, options: Options, given: Set[str]) -> str:
    """Return the summary's text. It never suggests an option that was already `given`."""
    lines = [
        _headline(report, options),
        " ".join(_fix_sentences(report, options, given)),
        " ".join(hidden_findings(report, options)),
    ]
    if report.environments:
        lines.append(f"Environment: {_short_paths(report.environments)}")
    if len(report.findings) >= _LONG_REPORT and not options.diff:
        steps = list(_first_steps(report, given))
        width = max(len(step) for step, _ in steps)
        lines += ["\nWhere to start:", *(f"  {step:<{width}}  {why}" for step, why in steps)]
    return "\n".join(filter(None, lines))


def _headline(report: Report, options: Options) -> str:
    """Return the first line, such as `2 errors in 1 of 5 files.`"""
    files = counted(len(report.files), "file")
    flagged = len({finding.path for finding in report.findings})
    if 0 < flagged < len(report.files):
        files = f"{flagged} of {files}"
    if options.write_baseline and not report.findings:
        return f"Checked {files}."
    nothing = "No errors" if report.hidden_warnings else "No findings"
    return f"{by_severity(report.findings) or nothing} in {files}."


def _short_paths(folders: tuple[str, ...]) -> str:
    paths = (min(shown_path(folder), folder, key=len) for folder in folders)
    return printable(", ".join(paths))


def _fix_sentences(report: Report, options: Options, given: Set[str]) -> Iterator[str]:
    """Yield a sentence on the fixes that were applied, and on each kind that was not."""
    if report.fixed:
        yield f"{'Would fix' if options.diff else 'Fixed'} {report.fixed}."
    if report.baselined_fixes:
        fixes = counted(report.baselined_fixes, "fix", "fixes")
        advice = "; add --no-baseline to fix those too"
        advice = advice if can_be_added("--no-baseline", given) else ""
        yield f"Skipped {fixes} for findings in the baseline{advice}."
    safety = [finding.fix.safe for finding in report.findings if finding.fix]
    for safe, needed in ((True, ["--fix"]), (False, ["--fix", "--unsafe-fixes"])):
        missing = [option for option in needed if option not in given]
        is_in_the_diff = options.diff and missing == ["--fix"]
        if safe in safety and missing and not is_in_the_diff:
            yield f"{safety.count(safe)} fixable with {' '.join(missing)}."
    if waiting := sum(finding.needs_wait_helpers for finding in report.findings):
        yield (
            f"The wait helpers would allow {counted(waiting, 'fix', 'fixes')}: run"
            " `reactlint vendor tests/waits`, and add the setting that it prints."
        )


def hidden_findings(report: Report, options: Options) -> Iterator[str]:
    """Yield a sentence on each kind of finding that is not shown, and on stale entries."""
    if report.hidden_warnings:
        yield f"{counted(report.hidden_warnings, 'warning')} not shown."
    if options.write_baseline:
        yield f"Wrote {counted(report.baselined, 'finding')} to the baseline."
    elif report.baselined:
        yield f"{report.baselined} more in the baseline."
    if report.skipped:
        yield f"{report.skipped} more from before this change."
    stale = counted(report.stale, "stale baseline entry", "stale baseline entries")
    if report.stale and (options.write_baseline or options.prune_baseline):
        yield f"Removed {stale}."
    elif report.stale:
        yield f"{stale}; --prune-baseline removes them."


def _first_steps(report: Report, given: Set[str]) -> Iterator[tuple[str, str]]:
    """Yield what to try next, each with its reason, in the order of work."""
    findings = report.findings
    errors = sum(finding.severity == "error" for finding in findings)
    safe = sum(finding.is_fixable(unsafe_fixes=False) for finding in findings)
    if safe and can_be_added("--fix", given):
        yield "add --fix", f"to apply {counted(safe, 'safe fix', 'safe fixes')}"
    if 0 < errors < len(findings) and can_be_added("--errors-only", given):
        yield "add --errors-only", f"to see just the {counted(errors, 'error')}"
    if "--changed-since" not in given and can_be_added("--write-baseline", given):
        yield "add --write-baseline", "to accept what is left, and fail only on new findings"
    (code, name), count = by_rule(findings)[0]
    yield f"reactlint explain {code}", f"to read about the most common rule, {name} ({count})"
    files = by_file(findings)
    if len(files) > 1 and can_be_added("--statistics", given):
        path, count = files[0]
        yield "add --statistics", f"to rank the files; {path} has the most ({count})"
