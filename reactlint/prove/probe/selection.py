"""Choose among the tests that pytest collects. Nothing here adds a test that pytest left out."""

from __future__ import annotations

import copy
import inspect
import os
from collections.abc import Generator
from functools import lru_cache
from pathlib import Path
from typing import Any

import pytest

from .events import EVERY_TEST, Events
from .failures import message_of

_real_path = lru_cache(maxsize=None)(os.path.realpath)


class Selection:
    """Narrows the collection to the plan's files, and the run to its trials or names."""

    def __init__(self, plan: dict[str, Any], events: Events) -> None:
        self._plan, self._events = plan, events
        self._folder = os.getcwd()
        files = [Path(file) for file in plan["files"] or ()]
        files += [file.resolve() for file in files]
        self._wanted_paths = {path for file in files for path in (file, *file.parents)}
        self._deselected: set[tuple[str, str]] = set()
        self.trials: dict[Any, int] = {}
        """The position in the plan of each item's trial."""
        self.ids: dict[Any, str] = {}
        """The node id that names each item from the working folder."""

    if pytest.__version__.startswith("6."):

        def pytest_ignore_collect(self, path: Any) -> bool | None:
            return self._is_unwanted(Path(path)) or None

    else:

        def pytest_ignore_collect(self, collection_path: Path) -> bool | None:  # type: ignore[misc]
            return self._is_unwanted(collection_path) or None

    def _is_unwanted(self, path: Path) -> bool:
        if self._plan["files"] is None or path.name == "__init__.py":
            return False
        return path not in self._wanted_paths and path.resolve() not in self._wanted_paths

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            file = str(self._root / report.nodeid.partition("::")[0])
            message = message_of(report)
            self._events.send("uncollected", file=file, failed=report.failed, message=message)

    def pytest_deselected(self, items: list[Any]) -> None:
        self._deselected.update(map(_function_of, items))

    def pytest_sessionstart(self, session: Any) -> None:
        self._root = session.config.rootpath

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> Generator[None, Any, None]:
        """Select as late as possible, because plugins such as anyio's replace collected items."""
        self.ids = {item: self._id_of(item) for item in session.items}
        if self._plan["trials"] is not None:
            session.items[:] = self._items_for_trials()
        elif self._plan["names"] is not None:
            names = {os.path.realpath(file): set(own) for file, own in self._plan["names"].items()}
            session.items[:] = [
                item
                for item in session.items
                if _has_any_name(item, names.get(_real_path(_file_of(item)), set()))
            ]
        if self._plan["functions"] is not None:
            wanted = set(map(tuple, self._plan["functions"]))
            session.items[:] = [item for item in session.items if _function_of(item) in wanted]
        self._events.send(
            "collected",
            deselected=list(self._deselected),
            tests={self.ids[item]: _describe(item) for item in session.items},
            roots=[os.path.join(self._folder, path) for path in session.config.args],
        )
        yield

    def _id_of(self, item: Any) -> str:
        file = os.path.relpath(_file_of(item), self._folder).replace(os.sep, "/")
        _, separator, name = item.nodeid.partition("::")
        return f"{file}{separator}{name}"

    def _items_for_trials(self) -> list[Any]:
        by_id = {test: item for item, test in self.ids.items()}
        for position, trial in enumerate(self._plan["trials"]):
            item = by_id.get(trial["test"])
            if item is not None:
                item = _copy_of(item) if item in self.trials else item
                self.trials[item], self.ids[item] = position, trial["test"]
        return list(self.trials)


def _copy_of(item: Any) -> Any:
    """Return an item that runs the test again, with new fixtures and a new class instance."""
    twin = copy.copy(item)
    if getattr(twin, "cls", None):
        vars(twin).pop("_instance", None)
        twin._obj = None
    if hasattr(twin, "_initrequest"):
        twin._initrequest()
    return twin


def _file_of(item: Any) -> str:
    return str(getattr(item, "path", None) or item.fspath)


def _describe(item: Any) -> dict[str, Any]:
    marks = {mark.name for mark in item.iter_markers()} & {"flaky", "xfail"}
    if hasattr(getattr(item, "function", None), "_flaky_max_runs"):  # The `flaky` package's.
        marks.add("flaky")
    return {"file": _file_of(item), "function": _function_of(item), "marks": sorted(marks)}


def _function_of(item: Any) -> tuple[str, str]:
    """Return the real path and the dotted name of the `def` that the test runs."""
    function = getattr(item, "function", None)
    function = inspect.unwrap(function) if inspect.isfunction(function) else None
    name = getattr(item, "originalname", None) or item.name
    if inspect.isfunction(function) and function.__code__.co_name == name:
        dotted_name = function.__qualname__.replace(".<locals>", "")
        return _real_path(function.__code__.co_filename), dotted_name
    # A decorator hides the function.
    cls = getattr(item, "cls", None)
    return _real_path(_file_of(item)), f"{cls.__qualname__}.{name}" if cls else name


def _has_any_name(item: Any, names: set[str]) -> bool:
    """Return True if the test, its class, a base class or a fixture has one of these names."""
    nodes = [node.name.partition("[")[0] for node in item.listchain()]
    classes = [cls.__name__ for cls in getattr(getattr(item, "cls", None), "__mro__", ())]
    return not names.isdisjoint([EVERY_TEST, *nodes, *classes, *getattr(item, "fixturenames", ())])
