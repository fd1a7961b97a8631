import ast
import asyncio
import sys
import time
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from reactlint.prove import probe
from reactlint.prove.probe.sleeps import LATE, Sleeps


def varying(mode):
    sleeps = Sleeps(SimpleNamespace(now=lambda: 0, send=lambda *_, **__: None))
    sleeps.begin(None, {"mode": mode, "sites": [0]})
    return sleeps


@pytest.mark.parametrize(
    ("mode", "given", "wanted"),
    [
        (LATE, 0.01, 0.11),
        (LATE, 1, 1.5),
        (LATE, 30, 31),
        (LATE, 0, 0),
        (LATE, timedelta(seconds=1), timedelta(seconds=1.5)),
        (LATE, None, None),
        ("plain", 3, 3),
    ],
)
def test_a_length_is_made_late(mode, given, wanted):
    sleeps = varying(mode)
    assert sleeps.length(0, given) == wanted
    assert sleeps.length(1, given) == given


def test_a_sleep_in_a_loop_is_late_by_a_second_in_all():
    sleeps = varying(LATE)
    assert sum(sleeps.length(0, 0.01) for _ in range(100)) == pytest.approx(2)


def test_a_late_helper_is_followed_by_a_pause_of_its_own_kind(monkeypatch):
    steps = []

    async def pause(seconds):
        steps.append(("awaited", seconds))

    monkeypatch.setattr(time, "sleep", steps.append)
    monkeypatch.setattr(asyncio, "sleep", pause)
    varying(LATE).call(0, "time", steps.append)("helper")
    asyncio.run(varying(LATE).awaited(0, "asyncio", pause)("helper"))
    assert steps == ["helper", 0.1, ("awaited", "helper"), ("awaited", 0.1)]


def test_it_needs_only_an_old_python_and_pytest():
    files = Path(probe.__file__).parent.glob("*.py")
    trees = [ast.parse(file.read_text(), feature_version=(3, 8)) for file in files]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    names += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    packages = {name.partition(".")[0] for name in names}
    assert packages - sys.stdlib_module_names == {"pytest", "_pytest"}
