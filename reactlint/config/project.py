"""One project's files, as the model reads them."""

import os
from functools import cache

from reactlint.base.inputs import Dependency, Inputs, KnownAnswers
from reactlint.base.query import Gap, Ledger, Memo, query
from reactlint.config.layout import Layout

_SIZE_OF_A_DEPENDENCY = 1_500


class Project:
    """Everything is read through it, so that the ledger knows what a finding rests on."""

    def __init__(self, layout: Layout, known_answers: KnownAnswers | None = None) -> None:
        self.known_answers = {} if known_answers is None else known_answers
        self.layout, self.settings = layout, layout.settings
        self.inputs, self.ledger = Inputs(), Ledger()
        self.installed_name = cache(layout.installed_name)
        self.is_test_code = cache(lambda it: not self.is_installed(it) and layout.is_test_code(it))
        self.memo: Memo = {}
        # The path and line of each sleep that an experiment has shown a test to need.
        self.needed_sleeps: frozenset[tuple[str, int]] = frozenset()

    @query()
    def listing(self, folder: str) -> frozenset[str]:
        key = folder if folder.endswith(os.sep) else folder + os.sep
        self.depend_on(key)
        names = self.inputs.listing(key)
        if key in self.inputs.problems:
            self.ledger.consult(Gap(folder, 0, self.inputs.problems[key]))
        return names

    def read(self, path: str) -> bytes:
        """Return a file's bytes. The findings then depend on all of them."""
        data, content = self.inputs.read(path)
        self.ledger.consult(Dependency(path, content))
        return data

    def depend_on(self, key: str) -> None:
        """Make the findings depend on a file, or on a folder with a separator at its end."""
        self.ledger.consult(Dependency(key, self.inputs.digest_of(key)))

    def is_installed(self, path: str) -> bool:
        """Whether a file or folder belongs to the environment, and not to the project."""
        return self.installed_name(path) is not None

    @property
    def size(self) -> int:
        """A measure of the memory that it holds, in bytes of source."""
        # Each dependency lengthens the bit set of every later answer.
        return self.inputs.bytes_read + self.ledger.size * _SIZE_OF_A_DEPENDENCY
