"""Decides whether what was read from a file is the same in another version of that file."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

from reactlint.base.files import UnreadableSource, decode
from reactlint.base.inputs import Dependency, digest

if TYPE_CHECKING:
    from reactlint.syntax.tree import Module

_MODULES_KEPT = 200


class Revalidator:
    """Asks recorded questions again, of another version of each file.

    `read` returns that version, or raises `UnreadableSource`.
    """

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._module_at = lru_cache(_MODULES_KEPT)(self._read_module)

    def renewed(self, dependency: Dependency) -> Dependency | None:
        """Return the dependency on the other version, or None if its answer there differs."""
        if not dependency.question:
            return None
        # A run in which no module has changed need not import the syntax layer.
        from reactlint.syntax.questions import answer

        module, content = self._module_at(dependency.path)
        if module and answer(module, dependency.question, dependency.argument) == dependency.answer:
            return dependency._replace(content=content)
        return None

    def _read_module(self, path: str) -> tuple[Module | None, str]:
        from reactlint.syntax.outline import read_module

        try:
            data = self._read(path)
            # The answers come from the text alone, so there is no project.
            return read_module(path, decode(data)[0], cast(Any, None), folded=True), digest(data)
        except UnreadableSource:
            return None, ""
