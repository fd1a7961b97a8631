"""Test a rule on source code in which `# expect` marks the lines that it must report."""

import os
import re
import tempfile
import textwrap
from collections.abc import Mapping

from reactlint.authoring.rule import Rule
from reactlint.base.findings import Finding
from reactlint.config.settings import Options
from reactlint.engine.linter import Engine
from reactlint.engine.own_rules import UNREADABLE_SOURCE

_MARKER = re.compile(r"#\s*expect\b")
_EXAMPLE = r"## {}\s*```python\n(.*?)```"
_OPTIONS = Options(load_plugins=False, environment=False)


class _OneRuleEngine(Engine):
    def __init__(self, rule: Rule, options: Options) -> None:
        super().__init__(options)
        self._rule = rule

    def rules_for(self, path: str) -> list[Rule]:
        return [self._rule, UNREADABLE_SOURCE]


def findings_of(rule: Rule, source: str, files: Mapping[str, str] | None = None) -> list[Finding]:
    """Return the rule's findings in the source, linted as `test_example.py` beside `files`.

    Raise AssertionError if the rule raises, or if its screen hides a finding.
    """
    with tempfile.TemporaryDirectory() as root:
        for name, text in {"pyproject.toml": "", **(files or {})}.items():
            os.makedirs(os.path.dirname(os.path.join(root, name)), exist_ok=True)
            with open(os.path.join(root, name), "w", encoding="utf-8") as file:
                file.write(textwrap.dedent(text))
        screened, unscreened = (
            _OneRuleEngine(rule, _OPTIONS._replace(screen=screen)).lint_text(
                os.path.join(root, "test_example.py"), textwrap.dedent(source)
            )
            for screen in (True, False)
        )
    broken = [
        f"line {finding.line}: {finding.message}"
        for finding in unscreened.findings
        if finding.code == UNREADABLE_SOURCE.code and rule is not UNREADABLE_SOURCE
    ]
    if problems := [*screened.errors, *unscreened.errors, *broken]:
        raise AssertionError("\n".join(dict.fromkeys(problems)))
    if hidden := [
        finding.line for finding in unscreened.findings if finding not in screened.findings
    ]:
        raise AssertionError(f"the screen of {rule.name} hides its findings on lines {hidden}")
    return list(screened.findings)


def assert_findings(rule: Rule, source: str, files: Mapping[str, str] | None = None) -> None:
    """Assert that the rule reports each line that ends in `# expect` once, and no other line."""
    lines = source.split("\n")
    expected = [number for number, line in enumerate(lines, 1) if _MARKER.search(line)]
    found = [finding.line for finding in findings_of(rule, source, files)]
    if found != expected:
        wrong = sorted(set(found) ^ set(expected)) or found
        shown = "\n".join(f"{number}: {lines[number - 1].strip()}" for number in wrong)
        raise AssertionError(f"{rule.name} reported lines {found}, not {expected}\n{shown}")


def documented_example(rule: Rule, heading: str) -> str:
    """Return the code under a heading of the rule's docstring: `Example` or `Use instead`."""
    found = re.search(_EXAMPLE.format(heading), rule.explanation, re.DOTALL)
    if found is None:
        raise AssertionError(f"{rule.name} has no example under `## {heading}`")
    return found[1]
