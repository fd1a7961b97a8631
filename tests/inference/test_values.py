"""Test the value that the model infers for the expression in `probe(...)`."""

import textwrap

import libcst as cst
import pytest

from reactlint.api import (
    NOT_CONSTANT,
    Site,
    argument,
    constant,
    is_test,
    marks_of,
    set_up_of,
    value_of,
)
from reactlint.config.layout import Layouts
from reactlint.config.project import Project
from reactlint.config.settings import Options
from reactlint.syntax.outline import read_module

PRELUDE = """
import asyncio, contextlib, functools, pytest
from typing import Generic, Optional, TypeVar
from unittest.mock import AsyncMock, Mock
class Bell:
    async def ring(self) -> "Bell": ...
"""


@pytest.fixture
def probe(project):
    def site_in(source, **files):
        project.write({f"{name}.py": text for name, text in files.items()})
        path = str(project.root / "test_a.py")
        module = read_module(
            path, PRELUDE + textwrap.dedent(source), Project(Layouts(Options()).of(path))
        )
        [statement] = module.mentioning("probe")
        calls = Site.of(statement).find(cst.Call)
        [call] = [call for call in calls if call.text.startswith("probe(")]
        return argument(call, 0)

    return site_in


BELL = "INSTANCE(test_a.Bell)"
RING = "COROUTINE(test_a.Bell.ring)"
VALUES = {
    "constructor": ("probe(Bell())", BELL),
    "async method": ("probe(Bell().ring())", RING),
    "awaited, by a quoted annotation": ("async def f(): probe(await Bell().ring())", BELL),
    "the latest binding": ("x = 1\nx = Bell()\nprobe(x)", BELL),
    "either branch": ("if a: x = Bell()\nelse: x = Bell()\nprobe(x)", BELL),
    "branches that disagree": ("if a: x = Bell()\nelse: x = other()\nprobe(x)", "UNKNOWN"),
    "not the other arm": ("x = Bell()\nif a: x = other()\nelse: probe(x)", BELL),
    "unpacking": ("a, (b, x) = 1, (2, Bell())\nprobe(x)", BELL),
    "walrus": ("if (x := Bell()): probe(x)", BELL),
    "loop": ("for x in [Bell(), Bell()]: probe(x)", BELL),
    "comprehension": ("[probe(x) for x in [Bell()]]", BELL),
    "a lambda's parameter hides": ("x = Bell()\nlambda x: probe(x)", "UNKNOWN"),
    "argument passed through": ("def same(x): return x\nprobe(same(Bell()))", BELL),
    "default": ("def same(x=Bell()): return x\nprobe(same())", BELL),
    "closure": ("def f():\n  x = Bell()\n  def g(): probe(x)", BELL),
    "constructor's argument": ("class C:\n  def __init__(self, x): self.x = x\nprobe(C(Bell()).x)", BELL),
    "set-up hook": ("class T:\n  def setUp(self): self.x = Bell()\n  def test(self): probe(self.x)", BELL),
    "inherited": ("class C(Bell): ...\nprobe(C().ring())", RING),
    "super": ("class C(Bell):\n  def ring(self): probe(super().ring())", RING),
    "property": ("class C:\n  @property\n  def x(self): return Bell()\nprobe(C().x)", BELL),
    "context": ("@contextlib.contextmanager\ndef c(): yield Bell()\nwith c() as x: probe(x)", BELL),
    "partial": ("probe(functools.partial(Bell().ring)())", RING),
    "forwarding decorator": ("def d(f):\n  def w(*a): return f(*a)\n  return w\n@d\nasync def g(): ...\nprobe(g())", "COROUTINE(test_a.g)"),
    "unknown decorator": ("@other\nasync def g(): ...\nprobe(g())", "UNKNOWN"),
    "annotation": ("def f(x: Optional[list[Bell]]): probe(x[0])", BELL),
    "generic": ("T = TypeVar('T')\nclass Box(Generic[T]):\n  def get(self) -> T: ...\ndef f(b: Box[Bell]): probe(b.get())", BELL),
    "library": ("probe(asyncio.Queue().get())", "COROUTINE(asyncio.Queue.get)"),
    "library alias": ("from asyncio.tasks import sleep as nap\nprobe(nap)", "EXTERNAL(asyncio.sleep)"),
    "task": ("probe(asyncio.create_task(Bell().ring()))", "TASK(asyncio.Task)"),
    "async mock": ("probe(AsyncMock().anything())", "COROUTINE(unittest.mock.AsyncMock)"),
    "mock with a spec": ("probe(Mock(spec=Bell).ring)", "ASYNC_MOCK"),
    "fixture": ("@pytest.fixture\ndef b(): yield Bell()\ndef test(b): probe(b)", BELL),
    "renamed fixture": ("@pytest.fixture(name = 'b')\ndef f(): return Bell()\ndef test(b): probe(b)", BELL),
    "fixture by another name": ("gives = pytest.fixture(scope='module')\n@gives\ndef b(): return Bell()\ndef test(b): probe(b)", BELL),
    "parametrized": ("@pytest.fixture\ndef b(): return Bell()\nN = ['a', 'b']\n@pytest.mark.parametrize(N, [])\ndef test(a, b): probe(b)", "UNKNOWN"),
    "indirect": ("@pytest.fixture\ndef b(): return Bell()\n@pytest.mark.parametrize('b', [1], indirect=True)\ndef test(b): probe(b)", BELL),
    "itself": ("class C:\n  def f(self): self.x = [r for r in self.x]\nprobe(C().x[0])", "UNKNOWN"),
}  # fmt: skip


@pytest.mark.parametrize("name", VALUES)
def test_the_value_of_an_expression(probe, name):
    source, expected = VALUES[name]
    assert repr(value_of(probe(source))).startswith(expected)


@pytest.mark.parametrize(
    "spelling",
    [
        "from shop import Till as T\nprobe(T)",
        "import shop.tills\nprobe(shop.tills.Till)",
        "import shop.tills as t\nprobe(t.Till)",
        "from shop import (\n  tills,  # as x\n)\nprobe(tills.Till)",
        "from shop.tills import *\nprobe(Till)",
    ],
)
def test_imports_lead_to_the_definition(project, probe, spelling):
    project.write(
        {"shop/__init__.py": "from .tills import Till", "shop/tills.py": "class Till: ..."}
    )
    assert repr(value_of(probe(spelling))) == "CLASS(shop.tills.Till)"


def test_a_starred_module_that_imports_from_its_package(project, probe):
    project.write(
        {
            "shop/__init__.py": "from .tills import *\nfrom .bells import *",
            "shop/tills.py": "class Till: ...",
            "shop/bells.py": "from shop import Till",
        }
    )
    assert repr(value_of(probe("from shop import Till\nprobe(Till)"))) == "CLASS(shop.tills.Till)"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("T = 0.05\nprobe(2 * T)", 0.1),
        ("probe('a' \"b\")", "ab"),
        ("probe(None)", None),
        ("probe(1 / 0)", NOT_CONSTANT),
        ("if a: T = 1\nelse: T = 2\nprobe(T)", NOT_CONSTANT),
    ],
)
def test_constant_expressions_are_evaluated(probe, source, expected):
    assert constant(probe(source)) == expected


def test_marks_have_resolved_names(probe):
    source = """
        from pytest import mark as m
        slow = m.timeout(60)
        pytestmark = [m.anyio]
        @slow
        def test(): probe(1)
    """
    first, second = marks_of(probe(source).scope)
    assert (first.name, second.name) == ("pytest.mark.timeout", "pytest.mark.anyio")
    assert constant(first.argument(0, "timeout")) == 60


def test_set_up_is_in_the_order_in_which_it_runs(probe):
    conftest = """
        import pytest
        pytest_plugins = ["extra"]
        @pytest.fixture(autouse=True)
        def always(): ...
        @pytest.fixture(autouse=False)
        def never(): ...
    """
    source = """
        @pytest.fixture
        def outer(inner): ...
        @pytest.mark.usefixtures("named")
        class TestA:
            def setup_method(self): ...
            def test(self, outer): probe(1)
    """
    extra = "from pytest import fixture\n@fixture\ndef inner(): ...\n@fixture\ndef named(): ..."
    test = probe(source, conftest=conftest, extra=extra).scope
    assert is_test(test)
    assert [function.name for function in set_up_of(test).before] == [
        "always",
        "named",
        "inner",
        "outer",
        "setup_method",
    ]


@pytest.mark.parametrize(
    "settings",
    [
        '[project.entry-points.pytest11]\nx = "extra"',
        '[tool.pytest.ini_options]\naddopts = "-q -p extra"',
    ],
)
def test_a_configured_plugin_supplies_fixtures(project, probe, settings):
    project.write({"pyproject.toml": settings})
    extra = "import asyncio, pytest\n@pytest.fixture\ndef gate(): return asyncio.Event()"
    assert (
        repr(value_of(probe("def test(gate): probe(gate)", extra=extra)))
        == "INSTANCE(asyncio.Event)"
    )


def test_a_decorator_that_replaces_the_signature_supplies_the_arguments(probe):
    source = """
        def supplying(test):
            test.__signature__ = None
            return test
        @pytest.fixture
        def b(): return Bell()
        @supplying
        def test(b): probe(b)
    """
    assert not value_of(probe(source)).is_known


def test_dunder_new_may_return_another_class(probe):
    source = "class Maker:\n  def __new__(cls) -> Bell: ...\nprobe(Maker())"
    assert repr(value_of(probe(source))) == BELL
