"""The words that close a run: what was found, what is hidden, and where to start."""

from collections.abc import Iterator

from reactlint.base.findings import Report, shown_path
from reactlint.config.settings import Options
from reactlint.reports.statistics import by_file, by_rule, by_severity
from reactlint.reports.text import counted, printable

_LONG_REPORT = 20


def summary(report: Report, options: Options) -> str:
    lines = [
        _found(report, options),
        " ".join(_fixes(report, options)),
        " ".join(_hidden(report, options)),
    ]
    if report.environments:
        lines.append(f"Environment: {_named(report.environments)}")
    if len(report.findings) >= _LONG_REPORT and not options.diff:
        steps = list(_first_steps(report, options))
        width = max(len(step) for step, _ in steps)
        lines += ["\nWhere to start:", *(f"  {step:<{width}}  {why}" for step, why in steps)]
    return "\n".join(filter(None, lines))


def _found(report: Report, options: Options) -> str:
    files, flagged = counted(len(report.files), "file"), len({it.path for it in report.findings})
    if 0 < flagged < len(report.files):
        files = f"{flagged} of {files}"
    if options.write_baseline and not report.findings:
        return f"Checked {files}."
    nothing = "No errors" if report.hidden_warnings else "No findings"
    return f"{by_severity(report.findings) or nothing} in {files}."


def _named(folders: tuple[str, ...]) -> str:
    named = (min(shown_path(it), it, key=len) for it in folders)
    return printable(", ".join(named))


def _fixes(report: Report, options: Options) -> Iterator[str]:
    if report.fixed:
        yield f"{'Would fix' if options.diff else 'Fixed'} {report.fixed}."
    if report.held_back:
        fixes = counted(report.held_back, "fix", "fixes")
        yield f"The baseline holds back {fixes}; add --no-baseline to fix what it accepts."
    safety = [finding.fix.safe for finding in report.findings if finding.fix]
    if any(safety) and not options.diff:
        yield f"{sum(safety)} fixable with --fix."
    if not all(safety) and not (options.diff and options.unsafe_fixes):
        yield f"{safety.count(False)} fixable with --fix --unsafe-fixes."
    if locked := sum(finding.needs_wait_helpers for finding in report.findings):
        fixes = counted(locked, "fix", "fixes")
        yield f"The wait helpers would unlock {fixes}: run `reactlint vendor tests/waits`."


def _hidden(report: Report, options: Options) -> Iterator[str]:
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


def _first_steps(report: Report, options: Options) -> Iterator[tuple[str, str]]:
    """Each with its reason, in the order of work."""
    findings = report.findings
    errors = sum(finding.severity == "error" for finding in findings)
    if safe := sum(finding.is_fixable(unsafe_fixes=False) for finding in findings):
        yield "add --fix", f"to apply {counted(safe, 'safe fix', 'safe fixes')}"
    if 0 < errors < len(findings):
        yield "add --errors-only", f"to see just the {counted(errors, 'error')}"
    if options.use_baseline and options.changed_since is None:
        yield "add --write-baseline", "to accept what is left, and fail only on new findings"
    (code, name), count = by_rule(findings)[0]
    yield f"reactlint explain {code}", f"for the commonest, {name} ({count})"
    if len(files := by_file(findings)) > 1:
        path, count = files[0]
        yield "add --statistics", f"to rank the files; {path} has the most ({count})"
