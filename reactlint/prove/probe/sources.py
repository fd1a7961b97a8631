"""Import edited source in place of a file's own. Its bytecode is kept outside the project."""

from __future__ import annotations

import ast
import os
from importlib.machinery import SourceFileLoader
from typing import Any

from _pytest.assertion import rewrite

from .bytecode import Bytecode
from .events import Events


def substitute(sources: dict[str, str], bytecode: Bytecode, events: Events) -> None:
    """Import each text in place of the file with that real path.

    Every import mode of pytest ends in one of the two loaders that this patches.
    """
    # A test may import a module while it mocks or forbids the functions of `os`. So the original
    # `stat` picks out the few files whose path is worth resolving.
    stat = os.stat

    def inode_of(path: str) -> int | None:
        try:
            return stat(path).st_ino
        except OSError:
            return None

    inodes = set(map(inode_of, sources))

    def source_for(path: str) -> str | None:
        if inode_of(path) not in inodes:
            return None
        real = os.path.realpath(path)
        if real in sources:
            events.send("substituted", file=real)
        return sources.get(real)

    hook: Any = rewrite.AssertionRewritingHook
    loader: Any = SourceFileLoader
    plain_exec, plain_code = hook.exec_module, loader.get_code
    plain_rewrite = rewrite._rewrite_test

    def exec_module(self: Any, module: Any) -> None:
        path = module.__spec__.origin
        source = source_for(path)
        if source is None:
            plain_exec(self, module)
            return
        exec(_rewritten(source, path, self.config, bytecode), module.__dict__)

    def get_code(self: Any, name: str) -> Any:
        source = source_for(self.path)
        return plain_code(self, name) if source is None else self.source_to_code(source, self.path)

    def rewrite_test(path: Any, config: Any) -> Any:
        """pytest calls this for a test module that has no valid bytecode of its own."""
        status = stat(path)
        key = (str(path), status.st_mtime_ns, status.st_size)
        return status, bytecode.of(key, lambda: plain_rewrite(path, config)[1])

    hook.exec_module, loader.get_code = exec_module, get_code
    vars(rewrite)["_rewrite_test"] = rewrite_test


def _rewritten(source: str, path: str, config: Any, bytecode: Bytecode) -> Any:
    """Return a module's code with pytest's assertions."""

    def compile_it() -> Any:
        tree = ast.parse(source, path)
        rewrite.rewrite_asserts(tree, source.encode(), path, config)
        return compile(tree, path, "exec", dont_inherit=True)

    return bytecode.of(("assertions", path, source), compile_it)
