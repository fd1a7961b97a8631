"""The `json` format. docs/output.md describes its fields."""

import json

from reactlint.base.findings import Finding, Report, Span, shown_path
from reactlint.reports.statistics import seconds_asleep


def render(report: Report) -> str:
    summary = {
        "files": len(report.files),
        "findings": len(report.findings),
        "fixed": report.fixed,
        "baselined": report.baselined,
        "stale": report.stale,
        "sleep_seconds": seconds_asleep(report),
        "errors": report.errors,
        "notes": report.notes,
    }
    findings = [_finding(finding) for finding in report.findings]
    return json.dumps({"version": 1, "findings": findings, "summary": summary}, indent=1) + "\n"


def _location(span: Span) -> dict[str, object]:
    return {"path": shown_path(span.path), **span.region._asdict()}


def _node_id(finding: Finding) -> str | None:
    """Return the pytest node ID of the finding's test from the working folder, or None."""
    names = [shown_path(finding.path), *finding.function.split(".")]
    return finding.test or ("::".join(names) if finding.is_test else None)


def _finding(finding: Finding) -> dict[str, object]:
    fix = finding.fix
    edits = [{**edit.region._asdict(), "text": edit.text} for edit in fix.edits] if fix else []
    return {
        "code": finding.code,
        "name": finding.name,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        **_location(finding.span),
        "node_id": _node_id(finding),
        "related": [{**_location(span), "label": span.label} for span in finding.related],
        "fix": {"title": fix.title, "safe": fix.safe, "edits": edits} if fix else None,
        **({"margin": finding.margin, "replay": finding.replay} if finding.replay else {}),
    }
