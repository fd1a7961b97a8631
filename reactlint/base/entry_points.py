"""Reads the entry points of installed packages, without the slow `importlib.metadata`."""

import os
from collections.abc import Iterator
from contextlib import suppress


def declarations_of(group: str, folder: str) -> Iterator[tuple[str, str]]:
    """Yield the name and `entry_points.txt` of each package in a folder that uses a group."""
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            if name.endswith((".dist-info", ".egg-info")):
                path = os.path.join(folder, name, "entry_points.txt")
                with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                    if f"[{group}]" in (text := file.read()):
                        yield name, text
