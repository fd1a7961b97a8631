"""Test inference on programs whose values are defined in terms of each other."""

import random

import pytest
from support import SEEDS

from reactlint import Options, lint_source

ROUNDS = 30
PRELUDE = "import asyncio, functools, time, pytest, reactivex as rx\nfrom typing import Optional, TypeVar, cast\nfrom unittest.mock import Mock\n"
NAMES = [
    "a",
    "b",
    "self.a",
    "self.b",
    "A",
    "B",
    "A()",
    "B()",
    "f",
    "g",
    "self",
    "self.m()",
    "f()",
    "g()",
]
FORMS = [
    "[r for r in {}]", "[({}, r) for r, s in {}]", "{{k: v for k, v in {}.items()}}", "({}, {})",
    "[{}]", "{}[0]", "{}[1:]", "{}.a", "{}.b", "{}.m()", "{}.pop()", "{}.values()", "{}({})",
    "(lambda: {})", "({} or {})", "({} if x else {})", "({} / {})", "(await {})", "list({})",
    "functools.partial({})", "cast({}, {})", "Optional[{}]", "Mock(spec={})", "type({})",
    "asyncio.create_task({})", "rx.concat({}, {})", "rx.compose({})", "{}.pipe({})",
    "{}.within(1)", "super().m()", "TypeVar('T', bound={})",
]  # fmt: skip
STATEMENTS = [
    "a = {}", "b = {}", "self.a = {}", "self.b = {}", "a, self.b = {}", "self.a: {} = {}",
    "for a in {}: self.b = a", "with {} as self.a: pass", "return {}", "yield {}",
]  # fmt: skip
USES = [
    "{}()", "{}.close()", "assert {}", "await {}", "{}.emit()", "time.sleep({})",
    "assert time.time() - {} < 1", "for x in {}: x.m()", "with pytest.raises({}): assert a",
]  # fmt: skip


def program(rng):
    def fill(form, depth=2):
        def part():
            return (
                fill(rng.choice(FORMS), depth - 1)
                if depth and rng.random() < 0.6
                else rng.choice(NAMES)
            )

        return form.format(part(), part())

    def lines(forms, indent, count):
        return "".join(f"{indent}{fill(rng.choice(forms))}\n" for _ in range(count))

    def function(name, indent):
        decorator = rng.choice(["", "", "@property", "@pytest.fixture", "@f", "@g()"])
        header = f"{rng.choice(['', 'async '])}def {name}(self, b={fill('{}')})"
        returns = rng.choice(["", "", fill(" -> {}")])
        return f"{indent}{decorator}\n{indent}{header}{returns}:\n" + lines(
            STATEMENTS, indent + " ", 3
        )

    def methods():
        names = rng.sample(
            ["__init__", "__call__", "__await__", "__aenter__", "__getitem__", "m", "a"], 3
        )
        test = " async def test(self, f, g):\n" + lines(USES, "  ", 8)
        return "".join(function(name, " ") for name in names) + test

    classes = "".join(
        f"class {name}({rng.choice(['', 'A', 'B', 'f()'])}):\n{methods()}" for name in "AB"
    )
    return PRELUDE + classes + function("f", "") + function("g", "") + lines(STATEMENTS[:2], "", 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_shape_of_assignment_overflows_the_stack(project, seed):
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        source = program(rng)
        assert lint_source(source, options=Options(select=("ALL",), screen=False)).errors == [], (
            source
        )


@pytest.mark.parametrize(
    "link", ["x{}", "x{}.a", "[r for r in x{}]", "(lambda: x{})()", "x{}.pipe(f)"]
)
def test_a_long_chain_of_variables_does_not_overflow_the_stack(project, link):
    chain = "".join(f"    x{n + 1} = {link.format(n)}\n" for n in range(1500))
    source = (
        f"{PRELUDE}async def test(x0):\n{chain}    for y in x1500: y.close()\n    await x1500\n"
    )
    assert lint_source(source).errors == []
