"""Print the rule reference: `python scripts/rule_reference.py > docs/rules.md`."""

import re
import sys

from reactlint.engine.catalogue import documented_rules

INTRODUCTION = """\
# Rules

<!-- Written by scripts/rule_reference.py from the rules' docstrings. -->

An **error** is a check that does not run, or a failure that is lost. A **warning** is a test that
can flake or hang. What cannot be resolved gives no finding, unless a rule names other evidence. One
fault gives one finding, from the most specific rule that is on. The RL6 rules need the tests to
run, so only [`reactlint prove`](prove.md) reports them.

The **test flow** is a test, its fixtures and set-up hooks, and the helpers that they call or await.
**Background** code is handed to something else: fakes, handlers, callbacks, thread targets.
**Cleanup** is `finally`, teardown hooks, and a fixture after its `yield`. A **stream assertion** is
a chain from [`should(x)`](testing.md), or any `x.should()`, to a terminal call such as `emit()`.

| Code | Name | Severity | On | Reports |
|---|---|---|---|---|"""

lines = [INTRODUCTION]
for rule in documented_rules():
    link = f"[{rule.name}](#{rule.code.lower()}-{rule.name})"
    state = "yes" if rule.default else "no"
    lines.append(f"| {rule.code} | {link} | {rule.severity} | {state} | {rule.summary} |")
for rule in documented_rules():
    page = re.sub(r"(?m)^## (.*)\n", r"**\1**\n\n", rule.page)
    lines.append(f"\n#{page}")
sys.stdout.buffer.write(("\n".join(lines) + "\n").encode())
