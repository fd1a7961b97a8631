"""Share compiled code among the processes of one run, without writing to the project.

A fresh checkout has no bytecode, and compiling it would be most of each start of pytest.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable
from functools import partial
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from typing import Any


class Bytecode:
    def __init__(self, folder: str) -> None:
        self._prefix = os.path.join(folder, "")
        # A loader's own file access is atomic, and is out of reach of a test's mocks.
        self._files = SourceFileLoader("", "")

    def of(self, key: object, compile_it: Callable[[], Any]) -> Any:
        """Return the code that any process has compiled for this key, or else compile it."""
        file = self._prefix + source_hash(ascii(key).encode()).hex()
        try:
            return marshal.loads(self._files.get_data(file))
        except OSError:
            code = compile_it()
        self._files.set_data(file, marshal.dumps(code))
        return code

    def serve_imports(self) -> None:
        """Step in where Python finds no valid bytecode of its own for a module."""
        loader: Any = SourceFileLoader
        plain = loader.source_to_code

        def source_to_code(importer: Any, source: Any, *arguments: Any, **options: Any) -> Any:
            compile_it = partial(plain, importer, source, *arguments, **options)
            # A subclass, such as typeguard's, may pass a syntax tree.
            if not isinstance(source, (bytes, str)):
                return compile_it()
            return self.of((source, arguments, options), compile_it)

        loader.source_to_code = source_to_code
