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
from typing import Annotated, Awaitable, Generic, Literal, Optional, TypeVar, overload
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
GENERIC = "T = TypeVar('T')\n"
BY_FLAG = "@overload\ndef f(x: Literal[True]) -> Bell: ...\n@overload\ndef f(x: Literal[False]) -> str: ...\ndef f(x): ...\n"
BY_TYPE = "@overload\ndef f(x: type[Bell]) -> Bell: ...\n@overload\ndef f(x: str) -> asyncio.Event: ...\ndef f(x): ...\n"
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
    "the value of a walrus": ("probe(x := Bell())", BELL),
    "a yielded future": ("def f(): probe((yield Bell().ring()))", BELL),
    "what is sent to a generator": ("def f(): probe((yield Bell()))", "UNKNOWN"),
    "a pattern's capture hides": ("x = Bell()\nmatch a:\n  case [x]: probe(x)", "UNKNOWN"),
    "an extended list": ("def f():\n  x = []\n  x.append(Bell())\n  x.extend(a)\n  probe(x[0])", "UNKNOWN"),
    "an object's class": ("probe(Bell().__class__())", BELL),
    "static method": ("class C:\n  @staticmethod\n  def same(x): return x\nprobe(C().same(Bell()))", BELL),
    "closing an async generator": ("async def f(): yield\nprobe(f().aclose())", "COROUTINE"),
    "a context entered by hand": ("@contextlib.asynccontextmanager\nasync def c(): yield Bell()\nasync def f(): probe(await c().__aenter__())", BELL),
    "a context on a stack": ("@contextlib.contextmanager\ndef c(): yield Bell()\nprobe(contextlib.ExitStack().enter_context(c()))", BELL),
    "the same function by either branch": ("import asyncio as aio\nprobe(asyncio.sleep if a else aio.sleep)", "EXTERNAL(asyncio.sleep)"),
    "a coroutine by either branch": ("async def f(): probe(await (Bell().ring() if a else Bell().ring()))", BELL),
    "fallback import": ("try: from asyncio import timeout\nexcept ImportError: from async_timeout import timeout\nprobe(timeout)", "EXTERNAL(asyncio.timeout)"),
    "starred library": ("from asyncio import *\nprobe(sleep)", "EXTERNAL(asyncio.sleep)"),
    "a name that a starred library lacks": ("from asyncio import *\nprobe(doze)", "UNKNOWN"),
    "tornado's coroutine starts at once": ("from tornado import gen\n@gen.coroutine\ndef f(): yield\nprobe(f())", "FUTURE"),
    "generator-based coroutine": ("@asyncio.coroutine\ndef f(): yield\nprobe(f())", "COROUTINE"),
    "a decorator from a table": ("@wrappers['sync']\nasync def g(): ...\nprobe(g())", "UNKNOWN"),
    "a wrapper for each kind of function": ("def d(f):\n  async def a(): return await f()\n  def s(): return f()\n  return a if asyncio.iscoroutinefunction(f) else s\n@d\nasync def g(): ...\nprobe(g())", "COROUTINE(test_a.g)"),
    "a wrapper with an unknown decorator": ("def d(f):\n  @other\n  def w(): return f()\n  return w\n@d\nasync def g(): ...\nprobe(g())", "UNKNOWN"),
    "a decorator from a factory": ("def retry(n):\n  def d(f): return f\n  return d\n@retry(3)\nasync def g(): ...\nprobe(g())", "COROUTINE(test_a.g)"),
    "annotated": ("def f(x: Annotated[Bell, 'loud']): probe(x)", BELL),
    "annotated as an async mock": ("def f(x: AsyncMock): probe(x.ring())", "COROUTINE"),
    "annotated as a mock": ("def f(x: Mock): probe(x.ring())", "UNKNOWN"),
    "a tuple's second item": ("def f(x: tuple[str, Bell]):\n  a, b = x\n  probe(b)", BELL),
    "any item of a mixed tuple": ("def f(x: tuple[Bell, str]):\n  for a in x: probe(a)", "UNKNOWN"),
    "generic by its base": (GENERIC + "class Box(Generic[T]):\n  def get(self) -> T: ...\nclass Crate(Box[T]):\n  def top(self) -> T: ...\ndef f(b: Crate[Bell]): probe(b.top())", BELL),
    "type variable of an argument": (GENERIC + "def f(x: T) -> T: ...\nprobe(f(Bell()))", BELL),
    "type variable of a class": (GENERIC + "def f(x: type[T]) -> T: ...\nprobe(f(Bell))", BELL),
    "type variable of an awaitable": (GENERIC + "def f(x: Awaitable[T]) -> T: ...\nprobe(f(Bell().ring()))", BELL),
    "overload by a literal": (BY_FLAG + "probe(f(True))", BELL),
    "overload that takes a class": (BY_TYPE + "probe(f(Bell))", BELL),
    "overload that takes a text": (BY_TYPE + "probe(f('bell'))", "INSTANCE(asyncio.Event)"),
    "given by hypothesis": ("from hypothesis import given\n@pytest.fixture\ndef b(): return Bell()\n@given(b=a)\ndef test(b): probe(b)", "UNKNOWN"),
    "a fixture beside hypothesis": ("from hypothesis import given\n@pytest.fixture\ndef b(): return Bell()\n@given(n=a)\ndef test(b, n): probe(b)", BELL),
    "parametrized from elsewhere": ("@pytest.fixture\ndef b(): return Bell()\n@pytest.mark.parametrize('b', cases())\ndef test(b): probe(b)", "UNKNOWN"),
    "a test case gets no fixtures": ("import unittest\n@pytest.fixture\ndef b(): return Bell()\nclass T(unittest.TestCase):\n  def test(self, b): probe(b)", "UNKNOWN"),
    "a fixture's fixture is parametrized": ("@pytest.fixture\ndef a(): return Bell()\n@pytest.fixture\ndef b(a): return a\n@pytest.mark.parametrize('a', [other()])\ndef test(b): probe(b)", "UNKNOWN"),
    "a patch of a computed name": ("from unittest.mock import patch\nwith patch(a) as x: probe(x)", "MOCK"),
    "a method replaced beside its class": ("Bell.ring = blocking(Bell.ring)\nprobe(Bell().ring())", "UNKNOWN"),
    "a method that a decorator replaces by name": ("def d(cls):\n  setattr(cls, 'ring', blocking)\n  return cls\n@d\nclass C(Bell): ...\nprobe(C().ring())", "UNKNOWN"),
    "a decorator that only sets constants": ("def d(cls):\n  for name in NAMES: setattr(cls, name, None)\n  return cls\n@d\nclass C(Bell): ...\nprobe(C().ring())", RING),
    "a constructor that wraps every method": ("class C(Bell):\n  def __init__(self):\n    for name in dir(self): setattr(self, name, blocking(name))\nprobe(C().ring())", "UNKNOWN"),
    "a lookup that wraps every method": ("class C(Bell):\n  def __getattribute__(self, name): return blocking(name)\nprobe(C().ring())", "UNKNOWN"),
}  # fmt: skip


@pytest.mark.parametrize("name", VALUES)
def test_the_value_of_an_expression(probe, name):
    source, expected = VALUES[name]
    assert repr(value_of(probe(source))).startswith(expected)


PRODUCT_PRELUDE = """
import asyncio
from typing import Awaitable, Callable, Iterator
class Bell:
    async def ring(self): ...
class HandBell(Bell):
    def ring(self): return 1
"""
CORRECTED_BY_THE_BODY = {
    "nothing to await": ("def f() -> Awaitable[int]: return 1", "f()", "PLAIN"),
    "already started": ("def f() -> Awaitable[None]: return asyncio.create_task(Bell().ring())", "f()", "TASK"),
    "a function that is async as declared": ("def f() -> Callable[[], Awaitable[None]]: return other", "f()()", "COROUTINE"),
    "a function that is sync after all": ("def f() -> Callable[[], Awaitable[None]]: return HandBell().ring", "f()()", "PLAIN"),
    "a subclass": ("def f() -> Bell: return HandBell()", "f().ring()", "PLAIN"),
    "a yielded subclass": ("def f() -> Iterator[Bell]: yield HandBell()", "[bell for bell in f()][0].ring()", "PLAIN"),
}  # fmt: skip


@pytest.mark.parametrize("name", CORRECTED_BY_THE_BODY)
def test_a_products_annotation_is_checked_against_its_body(probe, name):
    function, call, expected = CORRECTED_BY_THE_BODY[name]
    site = probe(f"from shop import f\nprobe({call})", shop=PRODUCT_PRELUDE + function)
    assert repr(value_of(site)).startswith(expected)


def test_a_star_import_leaves_out_private_names(probe):
    site = probe("from shop import *\nprobe(_Till)", shop="class _Till: ...")
    assert not value_of(site).is_known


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
