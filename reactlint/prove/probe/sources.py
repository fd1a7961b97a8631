"""Import edited source in place of a file's own. No bytecode is read or written for it."""

from __future__ import annotations

import ast
import os
from importlib.machinery import SourceFileLoader
from typing import Any

from _pytest.assertion import rewrite


def substitute(sources: dict[str, str]) -> None:
    """`sources` are by real path. Every import mode of pytest ends in one of these two loaders."""
    hook: Any = rewrite.AssertionRewritingHook
    loader: Any = SourceFileLoader
    plain_exec, plain_code = hook.exec_module, loader.get_code

    def exec_module(self: Any, module: Any) -> None:
        path = module.__spec__.origin
        source = sources.get(os.path.realpath(path))
        if source is None:
            plain_exec(self, module)
            return
        tree = ast.parse(source, path)
        rewrite.rewrite_asserts(tree, source.encode(), path, self.config)
        exec(compile(tree, path, "exec", dont_inherit=True), module.__dict__)

    def get_code(self: Any, name: str) -> Any:
        source = sources.get(os.path.realpath(self.path))
        return plain_code(self, name) if source is None else self.source_to_code(source, self.path)

    hook.exec_module, loader.get_code = exec_module, get_code
