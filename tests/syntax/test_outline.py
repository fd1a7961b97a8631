"""Compare the outline's statements with libcst's view of the same source."""

import ast
import random
from pathlib import Path

import libcst as cst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider
from support import SEEDS

from reactlint import Options, lint_source
from reactlint.syntax.outline import read_module

CASES = Path(__file__).parent.parent / "rules"
ROUNDS = 100 * len(SEEDS)
ATOMS = [
    "x", "match", "case", "async_", "1.", "...", '"#"', "'\\''", '"a\\\n b"', 'r"\\""', "b'('",
    '"""\ndef f():\n  ")"""', "''''a'''", '""', 'f"{x}"', 'f"{{"', 'f"{x!r:>{x}}"', 'rf"\\{x}"',
    'f"{x["#"]}"', "f'{x:#x}'", 'f"{x:\'>3}"', 'f"""{\nx # }\n}"""', 'f"\\N{BULLET}{x}"', 't"{x}"',
    "f'{f'{x}'}'", 'f"{(lambda: 1)}"', 'f"{x != 1}"', "é", "x if x else'{'", "x or'}'",
]  # fmt: skip
FORMS = [
    "({})", "(\n{}\n)", "[{},  # ) '\n {}]", "{{{}: {}}}", "f({}, k={})", "({})[{}:]",
    "(lambda a=1: {})", "({}) + \\\n  ({})", "(y := {})", "[{} for a in ({})]",
]  # fmt: skip
SIMPLE = [
    "{}",
    "a = {}",
    "a: int = {}",
    "assert {}",
    "return {}",
    "pass",
    "import os",
    "await ({})",
]
COMPOUND = [
    ["if {}:"], ["if {}:", "elif lambda: {}:", "else:"], ["while y := {}:", "else :"],
    ["async  for a in {}:"], ["with {} as a:"], ["try:", "except* E:", "finally:"],
    ["def f(a: int = {}) -> x:"], ["async def f():"], ["class C:"],
]  # fmt: skip
ENDS = ["\n", "\n", "  # :\\\n", " \n\n", "\n# (\n", "\n\f\n"]
BLOCKS = (
    cst.BaseCompoundStatement,
    cst.Else,
    cst.Finally,
    cst.ExceptStarHandler,
    cst.ExceptHandler,
    cst.MatchCase,
)


def fill(rng, form, depth=3):
    def expression():
        return (
            fill(rng, rng.choice(FORMS), depth - 1)
            if depth and rng.random() < 0.5
            else rng.choice(ATOMS)
        )

    return form.format(expression(), expression())


def simple_line(rng):
    parts = [fill(rng, rng.choice(SIMPLE)) for _ in range(rng.choice([1, 1, 1, 2]))]
    return "; ".join(parts) + rng.choice(["", "", ";"]) + rng.choice(ENDS)


def block(rng, indent, depth):
    text = ""
    for _ in range(rng.randint(1, 3)):
        if not depth or rng.random() < 0.5:
            text += indent + simple_line(rng)
            continue
        headers, at = rng.choice(COMPOUND), indent
        if rng.random() < 0.1:
            text += indent + fill(rng, "match ({}):\n")
            headers, at = ["case {{1: _}}:", "case _ if {}:"], indent + " "
        elif headers[0].startswith(("def", "class")):
            text += indent + fill(rng, "@f({})\n")
        for header in headers:
            is_inline = rng.random() < 0.3
            body = (
                simple_line(rng)
                if is_inline
                else rng.choice(ENDS) + block(rng, at + rng.choice([" ", "    "]), depth - 1)
            )
            text += at + fill(rng, header) + body
    return text


def libcst_view(source):
    """Return the position and the depth of each statement, clause and decorator."""
    wrapper = MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
    positions, found = wrapper.resolve(PositionProvider), []

    def visit(node, depth):
        is_block = isinstance(node, BLOCKS)
        if is_block or isinstance(node, cst.BaseSmallStatement | cst.Decorator):
            found.append((positions[node].start.line, positions[node].start.column + 1, depth))
        for child in node.children:
            is_inside = isinstance(child, cst.BaseSuite | cst.MatchCase)
            visit(child, depth + is_inside)

    visit(wrapper.module, 0)
    return sorted(found)


def screen_view(source):
    module = read_module("", source, None)
    for statement in module.statements:
        assert statement.tree

    def depth(statement):
        return 1 + depth(statement.parent) if statement.parent else 0

    assert module.damage == {}
    return [
        (*module.position(statement.start), depth(statement)) for statement in module.statements
    ]


def unfolded(statements):
    for statement in statements:
        yield statement.start, statement.end, statement.parent and statement.parent.start
        yield from unfolded(statement.body)


def test_folding_the_bodies_of_functions_changes_no_statement():
    rng = random.Random(2)
    cases = [path.read_text() for path in CASES.glob("*/**/*.py")]
    for source in (*cases, *(block(rng, "", 3) for _ in range(ROUNDS))):
        whole, folded = (
            read_module("", source, None, folded=folded).statements for folded in (False, True)
        )
        tops = (
            [statement for statement in listing if statement.parent is None]
            for listing in (whole, folded)
        )
        assert list(unfolded(next(tops))) == list(unfolded(next(tops))), source


def test_the_outline_of_generated_programs_agrees_with_libcst():
    rng = random.Random(1)
    for _ in range(ROUNDS):
        source = block(rng, "", 3)
        assert screen_view(source) == libcst_view(source), source


@pytest.mark.parametrize("seed", SEEDS)
def test_mangled_source_never_crashes_the_linter(project, seed):
    rng = random.Random(seed)
    cases = sorted(CASES.glob("*/*.py"))
    for _ in range(30):
        text = rng.choice(cases).read_text()
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(text))
            text = (
                text[:at]
                + rng.choice(["", *"()[]\"':\\\n\t #@,=;", "await "])
                + text[at + rng.randint(0, 9) :]
            )
        assert lint_source(text, options=Options(select=("ALL",))).errors == [], text


def test_imports_are_split_as_python_splits_them():
    rng = random.Random(3)

    def gap():
        return rng.choice([" ", "  ", " \\\n "])

    def names(dotted):
        def name():
            return rng.choice([".", " . "]).join(rng.sample(["a", "é", "as_", "import_"], dotted))

        aliases = [rng.choice(["", f"{gap()}as{gap()}z"]) for _ in range(rng.randint(1, 3))]
        return f",{gap()}".join(name() + alias for alias in aliases)

    for _ in range(ROUNDS):
        source = rng.choice([".", "...", ". .a", "a.b", ".a"])
        listed = rng.choice(["*", names(1), f"({names(1)},  # as x, y\n)"])
        text = rng.choice([f"import {names(2)}", f"from{gap()}{source}{gap()}import {listed}"])
        [node] = ast.parse(text).body
        expected = [
            (node.level, node.module or "", alias.name, alias.asname or "")
            if isinstance(node, ast.ImportFrom)
            else (0, alias.name, "", alias.asname or "")
            for alias in node.names
        ]
        assert list(read_module("", text, None).statements[0].imports) == expected, text
