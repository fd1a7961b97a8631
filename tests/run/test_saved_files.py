"""A file as people really save it gives the same findings, and survives `--fix`."""

import pytest
from support import DEPENDS_ON_REACTLINT

SOURCE = '''\
# -*- coding: utf-8 -*-
import asyncio


async def test_café(théière):
    """Ça
    chauffe."""
    "é"; asyncio.sleep(0)
    théière.allume()
    await asyncio.sleep(1)
    assert théière.chaude
'''
FIXED = (
    SOURCE.replace("; asyncio", "; await asyncio")
    .replace("import asyncio\n", "import asyncio\n\nfrom reactlint.testing import until\n")
    .replace(
        "await asyncio.sleep(1)\n    assert théière.chaude",
        "await until(lambda: bool(théière.chaude))",
    )
)
SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "cookie": lambda text: text.replace("utf-8", "latin-1").encode("latin-1"),
    "cookie-cr": lambda text: text.replace("utf-8", "cp1252").replace("\n", "\r").encode("cp1252"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "form-feed": lambda text: (
        text.replace("\n\n\n", "\n\f\n\f\n").replace("Ça", "Ça\f\u2028").encode()
    ),
    "no-final-newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_same_findings_and_only_the_fix_changes(project, form):
    name = "essais é/test_thé.py"
    project.write({"pyproject.toml": DEPENDS_ON_REACTLINT, name: SAVED[form](SOURCE)})
    indent = 1 if form == "tabs" else 4
    found = [
        (finding.code, finding.line, finding.column - indent) for finding in project.lint().findings
    ]
    assert found == [("RL102", 8, 6), ("RL201", 10, 7)]
    project.lint(fix=True, unsafe_fixes=True)
    assert (project.root / name).read_bytes() == SAVED[form](FIXED)


def test_syntax_newer_than_the_interpreter_is_linted(project):
    source = """
        import asyncio
        type Pair[T = int] = tuple[T, T]

        async def test_new[T](kiln: T = None):
            text = t"{kiln!r:>{width}}" + f"{kiln["#"]} {
                kiln  # a comment with a ' in a field
            }"
            try:
                asyncio.sleep(f'{'(' * 2}')
                assert text
            except KeyError, AssertionError:
                pass
    """
    project.write({"test_a.py": source})
    expected = [("test_a.py", 10, "RL102"), ("test_a.py", 12, "RL501")]
    assert project.found() == project.found(screen=False) == expected


def test_a_no_break_space_in_code_is_named_and_one_in_a_string_is_not(project):
    project.write({"test_a.py": "import\xa0oven\n", "test_b.py": "a = f'\xa0{b}'  # \xa0\n"})
    [finding] = project.lint().findings
    assert (project.name(finding.path), finding.code) == ("test_a.py", "RL900")
    assert "U+00A0 is not an ordinary space" in finding.message
