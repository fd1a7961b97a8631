import pytest

from reactlint.syntax.outline import read_module
from reactlint.syntax.site import Site


def first(text):
    return read_module("", text, None).statements[0]


@pytest.mark.parametrize(
    ("text", "reads", "binds"),
    [
        ("a = f(b, key=c.d)", "b c f", "a"),
        ("self.a.b[i] = self.c", "i self.a self.c", "self.a"),
        ("n += 1", "n", "n"),
        ("a, [b, *c] = 'd', None", "", "a b c"),
        ("for a in f'{b.c}': ...", "b", "a"),
        ("with f() as a, b as (c, d): ...", "b f", "a c d"),
        ("if (a := b): ...", "b", "a"),
        ("import a.b, c as d", "", "a d"),
        ("def f(a=b): ...", "b", "f"),
    ],
)
def test_what_a_statement_reads_and_binds(text, reads, binds):
    assert (sorted(first(text).reads), sorted(first(text).binds)) == (reads.split(), binds.split())


@pytest.mark.parametrize(
    ("text", "awaits"),
    [
        ("x = await(y)", True),
        ("async with a: ...", True),
        ("[a async for a in b]", True),
        ("awaited = 'await x'  # await x", False),
        ("async def f(): ...", False),
    ],
)
def test_whether_a_statement_awaits(text, awaits):
    assert first(text).awaits is awaits


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("f('idle', 1_000, .5)", '(f(  # note\n  "id" "le", 1000, 0.50,\n))', True),
        ("a + b", "a - b", False),
        ("a < b", "a <= b", False),
        ("f(a, b)", "f(a(b))", False),
        ("f(a=b)", "f(a, b)", False),
        ("a.b", "a.c", False),
    ],
)
def test_a_shape_ignores_only_spelling(one, other, is_same):
    assert (Site.of(first(one)).shape == Site.of(first(other)).shape) is is_same
