"""The `gitlab` format: a Code Quality report."""

import json

from reactlint.base.findings import Report
from reactlint.reports.repository import fingerprints, repository_path

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(report: Report) -> str:
    entries = [
        {
            "description": f"{finding.code} {finding.message}",
            "check_name": finding.name,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {
                "path": repository_path(finding.path),
                "lines": {"begin": finding.line, "end": finding.span.region.end_line},
            },
        }
        for finding, fingerprint in zip(report.findings, fingerprints(report.findings), strict=True)
    ]
    return json.dumps(entries, indent=1) + "\n"
