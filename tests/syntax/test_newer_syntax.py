"""Code for Python 3.14 and 3.15 gives the same findings on every Python that runs reactlint."""

import ast

import pytest
from support import DROPS_HEAT, OVEN

from reactlint import Options
from reactlint.config.layout import Layouts
from reactlint.config.project import Project
from reactlint.syntax.newer_syntax import without_newer_syntax
from reactlint.syntax.outline import read_module


def codes(project, **options):
    report = project.lint(**options)
    assert (report.errors, report.notes) == ([], ())
    return [finding.code for finding in report.findings]


@pytest.mark.parametrize("screen", [True, False])
@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("lazy import oven", "oven.heat"),
        ("lazy import os, oven as stove", "stove.heat"),
        ("lazy from oven import (\n    heat as warm,\n)", "warm"),
        ("lazy \\\n  from\toven import heat", "heat"),
        ("import os; lazy import oven", "oven.heat"),
        ("if os: lazy import oven", "oven.heat"),
        ("if os:\n    lazy from oven import heat", "heat"),
        ("from shop import heat", "heat"),
        ("lazy import oven as lazy", "lazy.heat"),
        ("lazy from asyncio import wait", "wait"),
    ],
)
def test_a_lazy_import_resolves(project, imports, call, screen):
    project.write({"oven.py": OVEN, "shop/till.py": OVEN})
    project.write({"shop/__init__.py": "lazy from.till import heat"})
    project.write({"test_a.py": f"{imports}\nasync def test_a():\n    {call}()\n"})
    assert codes(project, screen=screen) == ["RL102"]


def test_a_lazy_import_leads_to_fixtures_and_into_sync_tests(project):
    fixture = "import pytest\nlazy import oven\n@pytest.fixture\ndef kiln():\n    return oven\n"
    project.write({"oven.py": OVEN, "kit.py": fixture, "conftest.py": "lazy from kit import kiln"})
    project.write({"test_a.py": "def test_a(kiln):\n    kiln.heat()\n"})
    assert codes(project) == ["RL102"]


@pytest.mark.parametrize("text", ["lazy = 1", "lazy(imported)", "lazy_import(a)", "lazy.from_(a)"])
def test_lazy_is_still_an_ordinary_name(text):
    [statement] = read_module("", text, None).statements
    assert (statement.keyword, statement.imports) == ("", ())


@pytest.mark.parametrize(
    "argument",
    [
        't"a" t"{n}"',
        "T'a'\n        Rt'\\d{n!r:>{n}}'  # why\n        t'''c'''",
        """f"{t"a" t"b"}" """,
        "[*row for row in n]",
        "{**row for row in n}",
        "*row for row in n",
    ],
)
def test_a_call_with_a_newer_argument_is_found_and_fixed_as_it_is_written(project, argument):
    source = DROPS_HEAT.replace("heat()", f"heat({argument})")
    project.write({"oven.py": OVEN.replace("()", "(fuel)"), "test_a.py": source})
    assert codes(project, screen=False) == ["RL102"]
    assert codes(project, fix=True) == []
    assert project.read("test_a.py") == source.replace("oven.heat", "await oven.heat")


def test_the_variable_of_an_unpacking_comprehension_hides_an_import(project):
    source = DROPS_HEAT.replace("oven.heat()", "assert {**(oven.heat() or {}) for oven in ovens}")
    assert codes(project.write({"oven.py": OVEN, "test_a.py": source})) == []


def test_exception_types_need_no_parentheses(project):
    source = """
        async def test_a(kiln):
            try:
                assert await kiln.is_hot()
            except KeyError, AssertionError:
                pass
    """
    assert codes(project.write({"test_a.py": source})) == ["RL501"]


def test_a_t_string_beside_a_plain_string_is_reported_as_invalid(project):
    source = DROPS_HEAT.replace("heat()", 'heat("a" t"b")')
    assert codes(project.write({"oven.py": OVEN, "test_a.py": source})) == ["RL900"]


def test_newer_syntax_does_not_change_which_files_are_linted(project):
    case = "lazy import unittest\nclass A[T](unittest.TestCase):\n    def test_a[U](self): ...\n"
    conftest = "lazy import os\ncollect_ignore = ['test_old.py']\n"
    report = project.write({"testkiln.py": case, "conftest.py": conftest, "test_old.py": ""}).lint()
    assert [project.name(path) for path in report.files] == ["conftest.py", "testkiln.py"]
    assert report.notes == ()


@pytest.mark.parametrize(
    "source",
    [
        "lazy from a import (\n    b,\n); c = t'd'",
        "@mark(\n    t'a'\n)\nasync def f[T = int](\n    a,\n): assert t'b'",
        "try: a\nexcept B, C: d",
        "try: a\nexcept* B, C: d\nexcept* E: f",
        "if t'a': b\nelif t'c': d\nwhile t'e': f\nfor g in t'h': i\nwith j(t'k'): l",
        "match t'a':\n    case +1: b",
    ],
)
def test_placeholders_keep_the_lines_and_suit_this_python(tmp_path, source):
    project = Project(Layouts(Options()).of_folder(str(tmp_path)))
    last = ast.parse(without_newer_syntax(f"{source}\nend = 1", project)).body[-1]
    assert (ast.unparse(last), last.lineno) == ("end = 1", source.count("\n") + 2)
