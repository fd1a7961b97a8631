"""What CI services need: paths from the repository's root, and fingerprints that hold still."""

import os
from collections import Counter
from functools import cache

from reactlint.base.findings import Finding, shown_path
from reactlint.base.inputs import digest
from reactlint.config.layout import upward


@cache
def _root(working_folder: str) -> str:
    found = (at for at in upward(working_folder) if os.path.exists(os.path.join(at, ".git")))
    return next(found, working_folder)


def repository_path(path: str) -> str:
    return shown_path(path, _root(os.getcwd()))


def fingerprints(findings: list[Finding]) -> list[str]:
    """Unique, and without line numbers."""
    seen: Counter[object] = Counter()
    found = []
    for finding in findings:
        key = repository_path(finding.path), finding.function, finding.code, finding.digest
        seen[key] += 1
        found.append(digest(ascii((key, seen[key])).encode()))
    return found
