"""Find the rules, and choose among them."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache
from types import ModuleType

from reactlint.authoring.rule import Rule
from reactlint.base.errors import ReactlintError, did_you_mean
from reactlint.base.findings import UNREADABLE
from reactlint.config.layout import Layout
from reactlint.config.settings import Names, Options, Settings
from reactlint.engine.experiment_rules import EXPERIMENT_RULES
from reactlint.engine.own_rules import UNREADABLE_SOURCE, UNUSED_SUPPRESSION
from reactlint.engine.plugins import entry_point_modules, settings_modules, tracking_imports


def rules_in(module: ModuleType) -> Iterator[Rule]:
    """Yield the rules of a module, or of every public module in a package."""
    yield from (value for value in vars(module).values() if isinstance(value, Rule))
    for found in pkgutil.iter_modules(getattr(module, "__path__", ()), f"{module.__name__}."):
        if not found.name.rpartition(".")[2].startswith("_"):
            yield from rules_in(importlib.import_module(found.name))


@cache
def built_in_rules() -> tuple[Rule, ...]:
    found = [
        *rules_in(importlib.import_module("reactlint.rules")),
        UNREADABLE_SOURCE,
        UNUSED_SUPPRESSION,
    ]
    return tuple(sorted(found, key=lambda rule: rule.code))


def documented_rules() -> list[Rule]:
    """Return the built-in rules of `check` together with those of `prove`."""
    return sorted([*built_in_rules(), *EXPERIMENT_RULES], key=lambda rule: rule.code)


class Catalogue:
    """The rules that one settings file can choose from."""

    def __init__(self, settings: Settings, load_plugins: bool = True) -> None:
        self._settings = settings
        self.is_complete = load_plugins or not settings.plugins
        """False if plugins were not loaded, so that an unknown name may be one of their rules."""
        self.rules = {rule.code: rule for rule in documented_rules()}
        with tracking_imports() as self.plugin_inputs:
            sources = [
                *entry_point_modules(),
                *(settings_modules(settings) if load_plugins else ()),
            ]
            for name, load in sources:
                try:
                    found = list(rules_in(load()))
                except (Exception, SystemExit) as error:
                    problem = f"{type(error).__name__}: {error}"
                    raise ReactlintError(f"cannot load the plugin `{name}`: {problem}") from error
                self._add(name, found)

    def _add(self, plugin: str, found: list[Rule]) -> None:
        if not found:
            raise ReactlintError(f"the plugin `{plugin}` defines no rule")
        for rule in found:
            for other in self.rules.values():
                if other is not rule and (other.code == rule.code or other.name == rule.name):
                    raise ReactlintError(
                        f"the plugin `{plugin}` defines {rule.code} {rule.name}, "
                        f"which clashes with {other.code} {other.name}"
                    )
            self.rules[rule.code] = rule

    def matching(self, selector: str) -> list[Rule]:
        """Return the rules that a code, a prefix of a code, a name or `ALL` selects."""
        return [
            rule
            for rule in self.rules.values()
            if selector in ("ALL", rule.name)
            or (selector and rule.code.startswith(selector.upper()))
        ]

    def suggest(self, selector: str) -> str:
        """Return a "did you mean" hint for an unknown selector, or ""."""
        return did_you_mean(selector, [*self.rules, *(rule.name for rule in self.rules.values())])

    def _codes(self, selectors: Iterable[str], source: str) -> Iterator[tuple[int, set[str]]]:
        """Yield how specific each selector is, with the codes that it selects."""
        for selector in selectors:
            found = self.matching(selector)
            if not found and self.is_complete:
                raise ReactlintError(f"{source}: unknown rule `{selector}`{self.suggest(selector)}")
            is_name = any(rule.name == selector for rule in found)
            specificity = 0 if selector == "ALL" else len(found[0].code if is_name else selector)
            yield specificity, {rule.code for rule in found}

    def _choose(self, chosen: set[str], given: Settings | Options, error_prefix: str) -> set[str]:
        """Return the chosen codes after applying `select`, `extend-select` and `ignore`.

        As in ruff, the more specific selector wins, and `ignore` wins a tie.
        """
        lists: list[tuple[str, Names]] = [
            ("select", given.select or ()),
            ("extend-select", given.extend_select),
            ("ignore", given.ignore),
        ]
        steps = [
            (specificity, key == "ignore", codes)
            for key, selectors in lists
            for specificity, codes in self._codes(selectors, error_prefix + key)
        ]
        chosen = chosen if given.select is None else set()
        for _, removes, codes in sorted(steps, key=lambda step: step[:2]):
            chosen = chosen - codes if removes else chosen | codes
        return chosen

    def enabled(self, options: Options, layout: Layout, path: str) -> list[Rule]:
        """Return the rules that `check` runs on this file."""
        settings = self._settings
        chosen = {rule.code for rule in self.rules.values() if rule.default}
        chosen = self._choose(chosen, settings, f"{settings.file}: ")
        chosen = self._choose(chosen, options, "--")
        chosen -= self._ignored_in_file(layout, path) | {rule.code for rule in EXPERIMENT_RULES}
        return [rule for code, rule in self.rules.items() if code in chosen or code == UNREADABLE]

    def is_ignored(self, rule: Rule, layout: Layout, path: str) -> bool:
        """Return True if the settings switch off a rule of `prove`, which needs no `select`."""
        ignored = self._codes(self._settings.ignore, f"{self._settings.file}: ignore")
        return rule.code in self._ignored_in_file(layout, path).union(
            *(codes for _, codes in ignored)
        )

    def _ignored_in_file(self, layout: Layout, path: str) -> set[str]:
        ignored: set[str] = set()
        for pattern, selectors in self._settings.per_file_ignores:
            for _, codes in self._codes(selectors, f"{self._settings.file}: per-file-ignores"):
                if layout.matches(path, (pattern,)):
                    ignored |= codes
        return ignored
