"""Works out what pytest and unittest collect, beyond what a file's name says.

The few sources that matter are read with `ast`, so that a cached run needs no libcst.
"""

import ast
import glob
import os
import warnings
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache

from reactlint.base.files import UnreadableSource, decode, read_bytes
from reactlint.base.findings import shown_path
from reactlint.config.layout import Layout, Layouts, upward
from reactlint.config.project import Project
from reactlint.config.pytest_config import PytestConfig

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Collection:
    def __init__(self, layouts: Layouts, notes: list[str]) -> None:
        self._layouts, self._notes = layouts, notes
        self.test_paths = cache(_test_paths)
        self._ignores = cache(self._read_ignores)
        self._listed = cache(self._read_list)

    def ignores(self, path: str) -> bool:
        """Return True if pytest is configured to ignore a file or folder."""
        paths, patterns = self._ignores(os.path.dirname(path))
        return path in paths or any(fnmatch(path, pattern) for pattern in patterns)

    def finds_tests_in(self, path: str, layout: Layout) -> bool:
        """Return True if a runner would find tests in a file that may also be product code."""
        is_named = path in self.test_paths(layout.pytest)
        has_own_patterns = layout.pytest.python_files != PytestConfig().python_files
        if not is_named and (has_own_patterns or not os.path.basename(path).startswith("test")):
            return False
        module = self._parse(path, "def test", "it is not linted unless `include` lists it")
        return _holds_test_cases(module) or (is_named and any(_tests_in(module)))

    def _read_ignores(self, folder: str) -> tuple[list[str], list[str]]:
        """Return the paths and the glob patterns that pytest ignores in a folder."""
        layout = self._layouts.of_folder(folder)
        conftests = [
            os.path.join(parent, "conftest.py")
            for parent in upward(folder, layout.pytest.folder or layout.workspace)
            if "conftest.py" in self._layouts.names_in(parent)
        ]

        def ignored(variable: str, option: str) -> list[str]:
            # Only the nearest list counts.
            lists = (self._listed(conftest, variable) for conftest in conftests)
            return next(
                (paths for paths in lists if paths is not None), []
            ) + layout.pytest.paths_of(option)

        return ignored("collect_ignore", "--ignore"), ignored(
            "collect_ignore_glob", "--ignore-glob"
        )

    def _read_list(self, conftest: str, variable: str) -> list[str] | None:
        module = self._parse(conftest, "collect_ignore", "its `collect_ignore` does not count")
        names = _always_listed(module, variable)
        folder = os.path.dirname(conftest)
        return names and [os.path.normpath(os.path.join(folder, name)) for name in names]

    def _parse(self, path: str, needed: str, otherwise: str) -> ast.Module:
        """Return a file's tree, or an empty one if the file lacks the text `needed`.

        If the file does not parse, a note gives the cause, followed by `otherwise`.
        """
        try:
            source = read_bytes(path)
            with warnings.catch_warnings(action="ignore"):
                return self._parse_any_version(path, source if needed.encode() in source else b"")
        except (UnreadableSource, SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = f"line {error.lineno}: {error.msg}" if isinstance(error, SyntaxError) else error
            self._notes.append(f"{shown_path(path)}: {cause}; {otherwise}")
            return ast.parse("")

    def _parse_any_version(self, path: str, source: bytes) -> ast.Module:
        """Return the module's tree, even if it is written for a newer Python than this one."""
        try:
            return ast.parse(source)
        except SyntaxError:
            from reactlint.syntax.newer_syntax import without_newer_syntax

            project = Project(self._layouts.of(path))
            return ast.parse(without_newer_syntax(decode(source)[0], project))


def _test_paths(config: PytestConfig) -> frozenset[str]:
    return frozenset(
        os.path.normpath(os.path.join(config.folder, found))
        for pattern in config.testpaths
        for found in glob.glob(pattern, root_dir=config.folder, recursive=True)
    )


def _tests_in(owner: ast.Module | ast.ClassDef) -> Iterator[ast.AST]:
    return (
        node for node in owner.body if isinstance(node, _FUNCTIONS) and node.name.startswith("test")
    )


def _holds_test_cases(module: ast.Module) -> bool:
    """Return True if a module has test methods, and they assert or it has a `TestCase` subclass."""
    classes = [node for node in ast.walk(module) if isinstance(node, ast.ClassDef)]
    tests = [test for cls in classes for test in _tests_in(cls)]
    bases = [ast.unparse(base) for cls in classes for base in cls.bases]
    asserts = any(
        isinstance(node, ast.Assert)
        or (isinstance(node, ast.Attribute) and node.attr.startswith("assert"))
        for test in tests
        for node in ast.walk(test)
    )
    return bool(tests and bases) and (asserts or any(base.endswith("TestCase") for base in bases))


def _always_listed(module: ast.Module, variable: str) -> list[str] | None:
    """Return the strings that a module's list always contains, or None if it has no such list.

    An entry that is added under a condition, or that may be removed, is left out, because pytest
    collects that path on some machines.
    """
    listed: list[str] | None = None
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if (
                name == variable
            ):
                listed = _strings(value)
            case _ if uses := sum(_is_name(node, variable) for node in ast.walk(statement)):
                additions = [_added(node, variable) for node in ast.walk(statement)]
                if uses > len(list(filter(None, additions))):
                    listed = []
                else:
                    listed = (listed or []) + _strings(additions[0])
    return listed


def _is_name(node: ast.AST, variable: str) -> bool:
    return isinstance(node, ast.Name) and node.id == variable


def _added(statement: ast.AST, variable: str) -> ast.expr | None:
    match statement:
        case ast.AugAssign(target, ast.Add(), value) | ast.Expr(
            ast.Call(ast.Attribute(target, "append" | "extend"), [value])
        ) if _is_name(target, variable):
            return value
    return None


def _strings(node: ast.expr | None) -> list[str]:
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.List(items) | ast.Tuple(items):
            return [text for item in items for text in _strings(item)]
        case ast.BinOp(ast.List() as left, ast.Add(), right):
            return _strings(left) + _strings(right)
    return []
