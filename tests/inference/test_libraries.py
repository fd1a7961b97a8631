"""Test the library tables, and the dotted names that rules match."""

import libcst as cst
import pytest

from reactlint import Options
from reactlint.config.layout import Layouts
from reactlint.config.project import Project
from reactlint.inference import Kind, called_name, libraries, value_of
from reactlint.syntax.outline import read_module
from reactlint.syntax.site import Site

WRAPPERS = {"property", "coroutine", "awaitable", "future", "task", "dual", "context", "collection"}
ENDS = {"plain", "unknown", "self", "given", "awaited", "entered", "element"}


def last_call(project, source):
    path = str(project.root / "test_a.py")
    line = read_module(path, source, Project(Layouts(Options()).of(path))).statements[-1]
    return Site.of(line).find(cst.Call)[0]


@pytest.mark.parametrize("package", sorted(libraries.table_files()))
def test_every_description_can_be_read(package):
    described = {k: v.split() for k, v in libraries.table(package).items() if v}
    assert described
    assert [
        name
        for name, (*wrappers, last) in described.items()
        if not (WRAPPERS.issuperset(wrappers) and (last in ENDS or "." in last))
    ] == []


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("def test_a(page):\n page.wait_for_timeout(1)", "playwright.sync_api.Page.wait_for_timeout"),
        ("async def test_a(page):\n page.wait_for_timeout(1)", "playwright.async_api.Page.wait_for_timeout"),
        ("def test_a(page):\n page.frames[0].wait_for_timeout(1)", "playwright.sync_api.Frame.wait_for_timeout"),
        (
            "from playwright.sync_api import sync_playwright\nwith sync_playwright() as p:\n"
            " p.chromium.launch().new_context().new_page().wait_for_timeout(1)",
            "playwright.sync_api.Page.wait_for_timeout",
        ),
        (
            "import textual.app\nclass A(textual.app.App[int]): ...\nclass B(A): ...\n"
            "async def test_a():\n async with B().run_test() as pilot:\n  pilot.pause(1)",
            "textual.pilot.Pilot.pause",
        ),
        ("from reactlint.testing.retries import eventually\neventually()", "reactlint.testing.eventually"),
        ("from reactlint import testing\ntesting.should(x).within(1).emit()", "reactlint.testing.Should.emit"),
    ],
)  # fmt: skip
def test_a_call_has_its_dotted_name(project, source, name):
    assert called_name(last_call(project, source)) == name


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("import motor.motor_asyncio as m\nm.AsyncIOMotorClient().a.b.drop()", Kind.FUTURE),
        ("import motor.motor_tornado as m\nm.MotorClient().a.b.drop()", Kind.FUTURE),
        ("import pymongo\npymongo.AsyncMongoClient().a.b.drop()", Kind.COROUTINE),
        ("import pymongo\npymongo.AsyncMongoClient()._own.b.drop()", Kind.UNKNOWN),
    ],
)
def test_work_that_is_already_running_is_not_a_coroutine(project, source, kind):
    assert value_of(last_call(project, source)).kind is kind
