"""Paths from the repository's root and stable fingerprints, which CI services need."""

import os
from collections import Counter
from functools import cache

from reactlint.base.findings import Finding, shown_path
from reactlint.base.inputs import digest
from reactlint.config.layout import upward


@cache
def _repository_root(working_folder: str) -> str:
    found = (
        folder for folder in upward(working_folder) if os.path.exists(os.path.join(folder, ".git"))
    )
    return next(found, working_folder)


def repository_path(path: str) -> str:
    return shown_path(path, _repository_root(os.getcwd()))


def fingerprints(findings: list[Finding]) -> list[str]:
    """Return a unique fingerprint for each finding, which stays the same when its line moves."""
    seen: Counter[object] = Counter()
    found = []
    for finding in findings:
        key = repository_path(finding.path), finding.function, finding.code, finding.digest
        seen[key] += 1
        found.append(digest(ascii((key, seen[key])).encode()))
    return found
