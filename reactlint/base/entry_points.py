"""The entry points of installed packages. Importing `importlib.metadata` costs far more."""

import os
from collections.abc import Iterator
from contextlib import suppress


def declarations_of(group: str, folder: str) -> Iterator[tuple[str, str]]:
    """The metadata folders that have entry points in a group, each with all that it declares."""
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            if name.endswith((".dist-info", ".egg-info")):
                path = os.path.join(folder, name, "entry_points.txt")
                with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                    if f"[{group}]" in (text := file.read()):
                        yield name, text
