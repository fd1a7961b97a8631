"""Time made-up projects at one size and at ten times that, to show what grows faster than they do."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

PART = """\
class Part{n}({base}):
    async def turn{n}(self):
        self.turned = {n}
"""
FIXTURE = """\
@pytest.fixture
def part{n}():
    return Part{n}()
"""
TEST = """\
async def test_turns{n}({fixture}):
    part = {made}
    part.turn{n}()
    await asyncio.sleep(0.1)
    assert part.turned == {n}
"""


def part(n, base="object"):
    return PART.format(n=n, base=base)


def case(n, fixture=""):
    return TEST.format(n=n, fixture=fixture, made=fixture or f"Part{n}()")


def files(size):
    """Yield a module and a test file for each part."""
    for n in range(size):
        yield f"mill/part{n}.py", part(n)
        yield f"tests/test_{n}.py", f"import asyncio\nfrom mill.part{n} import Part{n}\n{case(n)}"


def imports(size):
    """Yield twenty test files, and a ring of modules that each of them reaches."""
    for n in range(size):
        yield f"mill/part{n}.py", f"from mill import part{(n + 1) % size}\n{part(n)}"
    yield from (file for file in files(20) if file[0].startswith("tests/"))


def classes(size):
    """Yield one module of classes, and one file with their tests."""
    yield "mill/parts.py", "".join(part(n, "Part0" if n else "object") for n in range(size))
    tests = "".join(map(case, range(size)))
    yield "tests/test_parts.py", f"import asyncio\nfrom mill.parts import *\n{tests}"


def fixtures(size):
    """Yield one conftest.py of fixtures, and a test file for each."""
    yield "mill/parts.py", "".join(map(part, range(size)))
    made = "".join(FIXTURE.format(n=n) for n in range(size))
    yield "tests/conftest.py", f"import pytest\nfrom mill.parts import *\n{made}"
    for n in range(size):
        yield f"tests/test_{n}.py", f"import asyncio\n{case(n, f'part{n}')}"


def measure(shape, size):
    """Return the seconds of a first run, and the megabytes that it leaves in the cache."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name, text in [("pyproject.toml", ""), ("mill/__init__.py", ""), *shape(size)]:
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)
        started = time.perf_counter()
        done = subprocess.run(
            ["reactlint", "check", "--output-format", "concise"], cwd=root, capture_output=True
        )
        seconds = time.perf_counter() - started
        if done.returncode != 1:
            raise SystemExit(f"{shape.__name__}: {done.stderr.decode()}")
        return seconds, sum(file.stat().st_size for file in root.glob(".reactlint_cache/*")) / 2**20


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--size", type=int, default=400)
size = parser.parse_args().size
print(f"| Many | {size:,} | {10 * size:,} | Multiple | Cache |\n|---|---|---|---|---|")
for shape in (files, imports, classes, fixtures):
    (small, _), (large, cache) = measure(shape, size), measure(shape, 10 * size)
    cells = f"{small:.2f} s | {large:.2f} s | {large / small:.1f} | {cache:.1f} MB"
    print(f"| {shape.__name__} | {cells} |", flush=True)
