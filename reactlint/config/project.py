"""One project's files, as the model reads them."""

import os
from functools import cache

from reactlint.base.inputs import Inputs
from reactlint.base.query import Gap, Ledger, Memo
from reactlint.config.layout import Layout


class Project:
    """Everything is read through it, so that the ledger knows what a finding rests on."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.settings = layout, layout.settings
        self.inputs, self.ledger = Inputs(), Ledger()
        self.installed_name = cache(layout.installed_name)
        self.is_test_code = cache(lambda it: not self.is_installed(it) and layout.is_test_code(it))
        self.memo: Memo = {}
        # The path and line of each sleep that an experiment has shown a test to need.
        self.needed_sleeps: frozenset[tuple[str, int]] = frozenset()

    def listing(self, folder: str) -> frozenset[str]:
        key = folder if folder.endswith(os.sep) else folder + os.sep
        self.ledger.consult(key)
        names = self.inputs.listing(key)
        if key in self.inputs.problems:
            self.ledger.consult(Gap(folder, 0, self.inputs.problems[key]))
        return names

    def read(self, path: str) -> bytes:
        self.ledger.consult(path)
        return self.inputs.read(path)

    def is_installed(self, path: str) -> bool:
        """Whether a file or folder belongs to the environment, and not to the project."""
        return self.installed_name(path) is not None

    @property
    def size(self) -> int:
        """Roughly how much source is held in memory."""
        return self.inputs.bytes_read
