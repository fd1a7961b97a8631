"""Read one project's files, and record which of them each answer depends on."""

import os
from functools import cache

from reactlint.base.inputs import Dependency, Inputs, KnownAnswers
from reactlint.base.query import Gap, Ledger, Memo, query
from reactlint.config.layout import Layout

_SIZE_OF_A_DEPENDENCY = 1_500


class Project:
    """The only way in which the model reads files, so that the ledger sees every dependency."""

    def __init__(
        self,
        layout: Layout,
        known_answers: KnownAnswers | None = None,
        records_dependencies: bool = False,
    ) -> None:
        self.records_dependencies = records_dependencies
        self.known_answers = {} if known_answers is None else known_answers
        self.layout, self.settings = layout, layout.settings
        self.inputs, self.ledger = Inputs(), Ledger()
        self.installed_name = cache(layout.installed_name)
        self.is_test_code = cache(
            lambda path: not self.is_installed(path) and layout.is_test_code(path)
        )
        self.memo: Memo = {}
        # These are the path and line of each sleep that `prove` has shown a test to need.
        self.needed_sleeps: frozenset[tuple[str, int]] = frozenset()

    @query()
    def listing(self, folder: str) -> frozenset[str]:
        """Return the names in a folder, and make the findings depend on them."""
        key = folder if folder.endswith(os.sep) else folder + os.sep
        self.depend_on(key)
        names = self.inputs.listing(key)
        if key in self.inputs.problems:
            self.ledger.consult(Gap(folder, 0, self.inputs.problems[key]))
        return names

    def read(self, path: str) -> bytes:
        """Return a file's bytes. The findings then depend on all of them."""
        data, content = self.inputs.read(path)
        self.record(Dependency(path, content))
        return data

    def depend_on(self, key: str) -> None:
        """Make the findings depend on a file, or on a folder with a separator at its end."""
        self.record(Dependency(key, self.inputs.digest_of(key)))

    def record(self, dependency: Dependency) -> None:
        """Make the current answer depend on something, if the run will ask what was read."""
        if self.records_dependencies:
            self.ledger.consult(dependency)

    def is_installed(self, path: str) -> bool:
        """Return True if a file or folder belongs to the environment, and not to the project."""
        return self.installed_name(path) is not None

    @property
    def size(self) -> int:
        """Return an estimate of the memory that the project holds, counted in bytes of source."""
        # Each dependency lengthens the bit set of every later answer.
        return self.inputs.bytes_read + self.ledger.size * _SIZE_OF_A_DEPENDENCY
