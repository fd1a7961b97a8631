"""Print the rule reference: `python scripts/rule_reference.py > docs/rules.md`."""

import re
import sys

from reactlint.engine.catalogue import documented_rules

INTRODUCTION = """\
# Rules

<!-- Written by scripts/rule_reference.py from the rules' docstrings. -->

This page describes each rule. `reactlint explain RL201` shows the same text in a terminal.

An **error** means that a check does not run, or that its failure is lost. A **warning** means that
a test can flake or hang. Code that reactlint cannot resolve gives no finding, unless the rule says
otherwise. If several rules apply to one problem, only the most specific one reports it. The RL6
rules need to run the tests, so only [`reactlint prove`](prove.md) reports them.

The rules use these terms:

- The **test flow** is a test, its fixtures and set-up hooks, and the helpers that they call.
- **Background** code is run by something else: fakes, handlers, callbacks and thread targets.
- **Cleanup** is a `finally` block, a teardown hook, or a fixture after its `yield`.
- A **poll** is a loop that repeats until a condition is true.
- A **stream assertion** is a chain that starts with [`should(x)`](testing.md) or `x.should()`, and
  ends in a **terminal call** such as `emit()`.

| Code | Name | Severity | On by default | What it does |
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
