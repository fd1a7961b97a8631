"""One project's files, as the model reads them."""

import os
from functools import cache

from reactlint.base.inputs import Inputs
from reactlint.base.query import Ledger, Memo
from reactlint.config.layout import Layout


class Project:
    """Everything is read through it, so that the ledger knows what a finding rests on."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.settings = layout, layout.settings
        self.inputs, self.ledger = Inputs(), Ledger()
        self.is_test_code = cache(layout.is_test_code)
        self.memo: Memo = {}
        # The path and line of each sleep that an experiment has shown a test to need.
        self.needed_sleeps: frozenset[tuple[str, int]] = frozenset()

    def listing(self, folder: str) -> frozenset[str]:
        key = folder if folder.endswith(os.sep) else folder + os.sep
        self.ledger.consult(key)
        return self.inputs.listing(key)

    def read(self, path: str) -> bytes:
        self.ledger.consult(path)
        return self.inputs.read(path)

    @property
    def size(self) -> int:
        """Roughly how much source is held in memory."""
        return self.inputs.bytes_read
