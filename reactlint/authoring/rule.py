"""The `@rule` decorator, and the faults and fixes that a rule yields."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import libcst as cst

from reactlint.authoring.screens import EVERYTHING, Screen
from reactlint.base.findings import Severity
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

Located = Site[Any] | Statement | Scope
"""A place that a fault can point to: a node, a statement or block header, or a function's name."""
Change = tuple[int, int, str]
"""One edit: its start and end offsets in `module.text`, and the new text."""


class Rewrite(NamedTuple):
    """A fix. It is safe only if it can do nothing but make the test stricter."""

    title: str
    edits: tuple[Change, ...]
    safe: bool = False
    uses_wait_helpers: bool = False
    """If True, the fix is offered only in a project that has the wait helpers."""


class Fault(NamedTuple):
    """A problem that a rule reports. The engine turns it into a finding."""

    at: Located
    message: str
    help: str = ""
    label: str = ""
    related: Mapping[Any, str] = {}
    """Other places that explain the fault, each with its label."""
    fix: Rewrite | None = None
    subject: Located | None = None
    """The place that is compared with other rules' faults for `yields_to`. The default is `at`."""
    seconds: float = 0
    """The length of the reported sleep, which `--statistics` adds up."""


Checker = Callable[[Any], Iterable[Fault]]


class Rule(NamedTuple):
    code: str
    name: str
    severity: Severity
    doc: str
    check: Checker | None = None
    on: tuple[type, ...] = ()
    screen: Screen = EVERYTHING
    default: bool = True
    yields_to: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]

    @property
    def explanation(self) -> str:
        """Return the rule's documentation, in Markdown."""
        return inspect.cleandoc(self.doc)

    @property
    def page(self) -> str:
        """Return the documentation under a title, as `reactlint explain` shows it."""
        state = "on by default" if self.default else "off until selected"
        title = f"# {self.code} {self.name}\n\n*{self.severity}, {state}*"
        return f"{title}\n\n## What it does\n{self.explanation}"


def rule(
    code: str,
    severity: Severity,
    *,
    on: type[cst.CSTNode] | tuple[type[cst.CSTNode], ...],
    screen: Screen = EVERYTHING,
    default: bool = True,
    yields_to: tuple[str, ...] = (),
) -> Callable[[Checker], Rule]:
    """Return a decorator that makes a rule of a function.

    The function is called with a `Site` for each node of the types in `on`. Its name is the rule's
    name, and its docstring is the rule's documentation.
    """
    if not re.fullmatch(r"[A-Z]+[0-9]+", code):
        raise ValueError(f"a rule's code is capital letters and then digits, not {code!r}")
    if severity not in ("error", "warning"):
        raise ValueError(f"a rule's severity is 'error' or 'warning', not {severity!r}")

    def define(check: Checker) -> Rule:
        name, kinds = check.__name__.replace("_", "-"), on if isinstance(on, tuple) else (on,)
        doc = check.__doc__ or name
        return Rule(code, name, severity, doc, check, kinds, screen, default, yields_to)

    return define
