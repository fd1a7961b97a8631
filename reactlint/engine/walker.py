"""Walks one module once, and shows each rule the nodes that it asks for."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from reactlint.analysis.switched_off import is_always_skipped, is_in_a_renamed_test
from reactlint.authoring.rule import Fault, Rule
from reactlint.authoring.screens import EVERYTHING
from reactlint.base.findings import FileResult, Finding, unreadable
from reactlint.engine.catalogue import Catalogue
from reactlint.engine.own_rules import UNREADABLE_SOURCE, UNUSED_SUPPRESSION
from reactlint.engine.spans import (
    content_digest,
    offsets_of,
    outermost_function,
    span_of,
    statement_of,
    to_finding,
)
from reactlint.engine.suppressions import Suppressions
from reactlint.inference.branches import is_dead
from reactlint.syntax.nodes import STATEMENTS
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Statement


class Walker:
    def __init__(self, module: Module, rules: Sequence[Rule], catalogue: Catalogue) -> None:
        self._module, self._rules, self._catalogue = module, rules, catalogue
        self._errors: dict[str, str] = {}

    def run(self, screen: bool) -> FileResult:
        """Return the module's findings. If `screen` is False, every rule sees every statement."""
        module = self._module
        faults = list(self._walk(screen))
        damaged = self._damaged_statements({statement_of(fault.at) for _, fault in faults}, screen)
        broken = set(map(_function_or_statement, damaged))
        suppressions = Suppressions(module, self._catalogue)
        findings = self._unreadable_findings(damaged, suppressions)
        is_whole = not findings
        for rule, fault in _most_specific(faults):
            statement = statement_of(fault.at)
            if (
                not suppressions.hide(rule, statement)
                and _function_or_statement(statement) not in broken
            ):
                findings.append(to_finding(rule, fault))
        ran = {rule.code for rule in self._rules} - self._errors.keys()
        if UNUSED_SUPPRESSION.code in ran and is_whole:
            findings += self._unused_suppressions(suppressions, ran, broken)
        findings.sort(key=lambda finding: (finding.span.region, finding.code))
        return FileResult(
            module.path,
            tuple(findings),
            tuple(self._errors.values()),
            frozenset(ran if is_whole else ()),
            unread=tuple(
                function.dotted_name if function else ""
                for function in map(outermost_function, damaged)
            ),
        )

    def _walk(self, screen: bool) -> Iterator[tuple[Rule, Fault]]:
        module = self._module
        wanted: dict[Statement, dict[str, Rule]] = {}
        for rule in self._rules:
            try:
                chosen = rule.screen if screen else EVERYTHING
                for statement in chosen.pick(module) if rule.check else ():
                    wanted.setdefault(statement, {})[rule.code] = rule
            except Exception as error:
                self._record_crash(rule, error, 1)
        for statement in sorted(wanted, key=lambda statement: statement.index):
            for rule in wanted[statement].values():
                try:
                    for site in _sites(statement, rule.on):
                        for fault in (rule.check(site) or ()) if rule.check else ():
                            if statement_of(fault.at).module is module and _is_worth_reporting(
                                rule, fault
                            ):
                                yield rule, fault
                except (Exception, SystemExit) as error:
                    self._record_crash(rule, error, statement.line)

    def _record_crash(self, rule: Rule, error: BaseException, line: int) -> None:
        module_name = rule.check.__module__.rpartition(".")[2] if rule.check else ""
        message = f"the rule {rule.code} {rule.name} (module `{module_name}`) failed on line {line}"
        self._errors.setdefault(rule.code, f"{message}: {type(error).__name__}: {error}")

    def _damaged_statements(self, reported: set[Statement], screen: bool) -> list[Statement]:
        """Return the statements that do not parse.

        A finding is kept only if its whole function parses, so those functions are parsed here.
        """
        module = self._module
        needed = [] if screen else list(module.statements)
        for function in set(map(outermost_function, reported)):
            if function and (header := function.header):
                needed += module.statements[header.index : header.stop]
        for statement in needed:
            _ = statement.tree
        return sorted(module.damage, key=lambda statement: statement.index)

    def _unreadable_findings(
        self, damaged: list[Statement], suppressions: Suppressions
    ) -> list[Finding]:
        """Return a finding for the first unsuppressed syntax error in each function."""
        module, rule = self._module, UNREADABLE_SOURCE
        first = {
            _function_or_statement(statement): statement
            for statement in reversed(damaged)
            if not suppressions.hide(rule, statement)
        }
        alternative = f"if it is valid Python, add `# reactlint: ignore[{rule.name}]`"
        return [
            unreadable(
                span_of(module, (statement.start, statement.end)),
                module.damage[statement],
                alternative,
            )
            for statement in first.values()
        ]

    def _unused_suppressions(
        self, suppressions: Suppressions, ran: set[str], broken: set[object]
    ) -> Iterator[Finding]:
        module, rule = self._module, UNUSED_SUPPRESSION
        # The other rules decide which statements are parsed, so RL900's comments cannot be judged.
        judged = ran - {UNREADABLE_SOURCE.code}
        for unused, message, advice in list(suppressions.unused(judged, rule.code)):
            statement = unused.statements[0] if unused.statements else None
            if broken and (statement is None or _function_or_statement(statement) in broken):
                continue
            if unused.selector == "ALL" or not suppressions.hide(rule, statement):
                span = span_of(module, unused.offsets)
                line = span.region.line
                yield Finding(
                    rule.code,
                    rule.name,
                    rule.severity,
                    message,
                    advice,
                    span,
                    function_lines=(line, line),
                    digest=content_digest(unused.selector),
                    statement_line=line,
                )


def _is_worth_reporting(rule: Rule, fault: Fault) -> bool:
    """Return False for a fault in code that never runs, or a warning in a skipped test."""
    statement = statement_of(fault.at)
    if is_dead(statement) or is_in_a_renamed_test(statement):
        return False
    return rule.severity == "error" or not is_always_skipped(statement)


def _function_or_statement(statement: Statement) -> object:
    return outermost_function(statement) or statement


def _sites(statement: Statement, kinds: tuple[type, ...]) -> Iterator[Site[Any]]:
    tree = statement.tree
    for kind in kinds:
        if type(tree.root) is kind:
            yield Site(tree.root, statement)
        elif not _is_only_at_the_root(kind):
            yield from (Site(node, statement) for node in tree.find(kind))


@cache
def _is_only_at_the_root(kind: type) -> bool:
    return issubclass(kind, STATEMENTS)


def _most_specific(faults: list[tuple[Rule, Fault]]) -> Iterator[tuple[Rule, Fault]]:
    """Yield each fault once, unless its rule yields to another that has an overlapping fault."""
    claimed: dict[tuple[str, Statement], list[tuple[int, int]]] = {}
    unique = {(rule.code, fault.at): (rule, fault) for rule, fault in reversed(faults)}.values()
    for rule, fault in unique:
        place = fault.subject or fault.at
        claimed.setdefault((rule.code, statement_of(place)), []).append(offsets_of(place))
    for rule, fault in unique:
        place = fault.subject or fault.at
        start, end = offsets_of(place)
        rivals = (
            offsets
            for code in rule.yields_to
            for offsets in claimed.get((code, statement_of(place)), ())
        )
        if not any(other_start < end and start < other_end for other_start, other_end in rivals):
            yield rule, fault
