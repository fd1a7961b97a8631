"""Import edited source in place of a file's own. Its bytecode is kept outside the project."""

from __future__ import annotations

import ast
import hashlib
import marshal
import os
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from _pytest.assertion import rewrite

from .events import Events


def substitute(sources: dict[str, str], bytecode_folder: Path, events: Events) -> None:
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

    def exec_module(self: Any, module: Any) -> None:
        path = module.__spec__.origin
        source = source_for(path)
        if source is None:
            plain_exec(self, module)
            return
        exec(_rewritten(source, path, self.config, bytecode_folder), module.__dict__)

    def get_code(self: Any, name: str) -> Any:
        source = source_for(self.path)
        return plain_code(self, name) if source is None else self.source_to_code(source, self.path)

    hook.exec_module, loader.get_code = exec_module, get_code


def _rewritten(source: str, path: str, config: Any, folder: Path) -> Any:
    """Return a module's code with pytest's assertions.

    Rewriting a large file takes seconds, so the processes of a run share the result.
    """
    saved = folder / hashlib.sha256(repr((path, source)).encode()).hexdigest()
    if saved.exists():
        return marshal.loads(saved.read_bytes())
    tree = ast.parse(source, path)
    rewrite.rewrite_asserts(tree, source.encode(), path, config)
    code = compile(tree, path, "exec", dont_inherit=True)
    unfinished = saved.with_suffix(f".{os.getpid()}")
    unfinished.write_bytes(marshal.dumps(code))
    unfinished.replace(saved)
    return code
