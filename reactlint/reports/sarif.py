"""The `sarif` format: SARIF 2.1.0, as GitHub code scanning reads it."""

import json
import os
import re
from collections.abc import Callable
from urllib.parse import quote

from reactlint import __version__
from reactlint.base.findings import Finding, Report, Span
from reactlint.reports.repository import fingerprints, repository_path

_MAX_DESCRIPTION = 1024


def render(report: Report, explain: Callable[[Finding], str]) -> str:
    examples = {finding.code: finding for finding in report.findings}
    codes = sorted(examples)
    rules = [_rule(examples[code], explain(examples[code])) for code in codes]
    driver = {"name": "reactlint", "version": __version__, "rules": rules}
    results = [
        _result(finding, codes.index(finding.code), fingerprint)
        for finding, fingerprint in zip(report.findings, fingerprints(report.findings), strict=True)
    ]
    invocation = {
        "executionSuccessful": not report.errors,
        "toolExecutionNotifications": [
            *({"level": "error", "message": _text(error)} for error in report.errors),
            *({"level": "warning", "message": _text(note)} for note in report.notes),
        ],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _escape(text: str) -> str:
    """Return the text escaped for SARIF, where brackets start a link and braces a placeholder."""
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")


def _text(text: str) -> dict[str, str]:
    return {"text": _escape(text)}


def _rule(example: Finding, explanation: str) -> dict[str, object]:
    summary, _, rest = explanation.partition("\n\n")
    rest = re.sub(r"(?m)^## Why .*\n", "", rest)
    reason = " ".join(rest.partition("\n## ")[0].split()) or summary
    return {
        "id": example.code,
        "name": example.name,
        "shortDescription": {"text": summary[:_MAX_DESCRIPTION]},
        "fullDescription": {"text": reason[:_MAX_DESCRIPTION]},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": example.severity},
    }


def _location(span: Span) -> dict[str, object]:
    bounds = ("startLine", "startColumn", "endLine", "endColumn")
    artifact = {"uri": quote(os.fsencode(repository_path(span.path))), "uriBaseId": "%SRCROOT%"}
    region = dict(zip(bounds, span.region, strict=True))
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _result(finding: Finding, rule_index: int, fingerprint: str) -> dict[str, object]:
    related = list(enumerate(finding.related, 1))
    links = [f"[{_escape(span.label)}]({number})" for number, span in related]
    sentences = [_escape(finding.message), *links, _escape(finding.help)]
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": "\n".join(filter(None, sentences))},
        "locations": [_location(finding.span)],
        "relatedLocations": [
            {"id": number, **_location(span), "message": _text(span.label)}
            for number, span in related
        ],
        "partialFingerprints": {"reactlint/v1": fingerprint},
    }
