"""The text of the test files with some cures applied."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache

from reactlint.authoring.import_order import new_import
from reactlint.authoring.orphans import orphaned_import
from reactlint.authoring.rule import Change
from reactlint.base.files import decode, split_lines
from reactlint.base.findings import Edit
from reactlint.engine.spans import region_of
from reactlint.prove.sleeps.cures.cure import Cure, Edits
from reactlint.prove.suite import Suite
from reactlint.prove.trials import Place
from reactlint.run.fixing import apply_edits
from reactlint.syntax.outline import read_module
from reactlint.syntax.tree import Module


class CuredSources:
    def __init__(self, suite: Suite, cures: Iterable[Cure]) -> None:
        by_module: dict[Module, list[Edits]] = defaultdict(list)
        for cure in cures:
            for module, edits in cure.edits.items():
                by_module[module].append(edits)
        self.texts: dict[str, str] = {}
        """The new text of each file that changes."""
        self._old_lines: dict[str, dict[int, int]] = {}
        self._real_path = cache(os.path.realpath)
        for module, several in by_module.items():
            old = decode(suite.originals[module.path])[0]
            self.texts[module.path] = new = _edited(module, old, Edits.merged(several))
            self._old_lines[self._real_path(module.path)] = _old_line_numbers(old, new)

    def original_places(self, places: Iterable[Place]) -> list[Place]:
        """Return where some lines stood before the cures. New and changed lines are left out."""
        found = []
        for file, line in places:
            numbers = self._old_lines.get(self._real_path(file))
            if numbers is None or line in numbers:
                found.append((file, line if numbers is None else numbers[line]))
        return found

    def surviving(self, places: Iterable[Place]) -> set[Place]:
        """Return those of the original lines that the cures leave as they are."""
        kept = {file: set(numbers.values()) for file, numbers in self._old_lines.items()}
        return {
            (file, line) for file, line in places if line in kept.get(self._real_path(file), [line])
        }


def _edited(original: Module, text: str, edits: Edits) -> str:
    """Return a file's text after the edits, with the imports that it then needs and no orphans."""

    def apply(changes: Sequence[Change], module: Module) -> Module:
        nonlocal text
        fix = tuple(Edit(region_of(module, start, end), new) for start, end, new in changes)
        text = apply_edits(text, [fix])[0]
        return read_module(original.path, text, original.project)

    module = apply(_joined(edits.changes), original)
    for package, name in edits.imports:
        module = apply([new_import(module, package, name)], module)
    # Other modules may take names from a file that holds no tests.
    if original.project.layout.is_test_file(original.path) or original.path.endswith("conftest.py"):
        while removal := orphaned_import(original, module):
            module = apply([removal], module)
    return text


def _joined(changes: Sequence[Change]) -> list[Change]:
    """Return sorted changes, with two deletions that claim the same blank line made one."""
    joined: list[Change] = []
    for start, end, new in changes:
        if joined and start < joined[-1][1]:
            earlier_start, earlier_end, earlier = joined.pop()
            start, end, new = earlier_start, max(end, earlier_end), earlier + new
        joined.append((start, end, new))
    return joined


def _old_line_numbers(old: str, new: str) -> dict[int, int]:
    """Return the former number of each line that has at most been indented."""
    before, after = ([line.strip() for line in split_lines(text)] for text in (old, new))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return {b + offset + 1: a + offset + 1 for a, b, size in blocks for offset in range(size)}
