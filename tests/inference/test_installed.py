"""Test which installed packages are read, and how they change the findings."""

import pytest
from support import DROPS_HEAT, OVEN, SITE_PACKAGES

from reactlint.base.inputs import Inputs

SYNC_OVEN = "def heat(): ...\n"
FOUND = [("test_a.py", 5, "RL102")]
PLUGIN = {
    "kit-1.dist-info/entry_points.txt": "[console_scripts]\nkit = kit:main\n\n[pytest11]\nkit = kit.plugin\n",
    "kit/__init__.py": "",
    "kit/plugin.py": """
        import pytest
        import shop

        @pytest.fixture
        def oven():
            return shop.Oven()
    """,
    "shop.py": "class Oven:\n    async def heat(self): ...\n",
}
USES_FIXTURE = "\n\n\nasync def test_a(oven):\n    oven.heat()\n"


def finder(mapping, annotation=": dict[str, str]"):
    return {
        "__editable__.oven-1.pth": "import __editable___oven_finder; __editable___oven_finder.install()",
        "__editable___oven_finder.py": f"MAPPING{annotation} = {mapping!r}\n",
    }


@pytest.mark.parametrize(
    "files",
    [
        {"oven.py": OVEN},
        {"oven.pyi": OVEN, "oven.py": SYNC_OVEN},
        {"oven/__init__.py": "from ._core import *", "oven/_core.py": OVEN},
        {"oven/__init__.py": "from fire import heat", "fire.py": OVEN},
        {"oven-stubs/__init__.pyi": OVEN},
        {"oven-stubs/__init__.pyi": OVEN, "oven.py": SYNC_OVEN},
        {"oven-stubs/__init__.pyi": "from .a import heat as heat", "oven-stubs/a.pyi": OVEN},
        {"oven.pth": "# a comment\n\nextra\n", "extra/oven.py": OVEN},
    ],
)
def test_an_installed_coroutine_is_known(project, files):
    project.write({"test_a.py": DROPS_HEAT}).install(files)
    assert (project.found(), project.found(environment=False)) == (FOUND, [])


def test_stubs_may_leave_modules_out(project):
    project.install({f"shop{path}": "" for path in ("/__init__.py", "/a/__init__.py")})
    project.install({f"shop-stubs{path}": "" for path in ("/__init__.pyi", "/a/__init__.pyi")})
    project.install({"shop/a/oven.py": OVEN})
    source = DROPS_HEAT.replace("import", "from shop.a import")
    assert project.write({"test_a.py": source}).found() == FOUND


def test_a_namespace_package_spans_the_project_and_the_environment(project):
    project.install({"acme/oven.py": OVEN})
    source = DROPS_HEAT.replace("import", "from acme import")
    assert project.write({"src/acme/own.py": "", "test_a.py": source}).found() == FOUND


@pytest.mark.parametrize("place", ["../elsewhere", "deep/in/side"])
@pytest.mark.parametrize("way", ["path", "finder", "old finder", "links", "editables"])
def test_an_editable_install_is_followed(project, place, way):
    project.write({f"{place}/oven/__init__.py": OVEN, "test_a.py": DROPS_HEAT})
    source = (project.root / place).resolve()
    tree = source.parent / "build" / "__editable__.oven-1"
    (tree / "oven").mkdir(parents=True)
    (tree / "oven/__init__.py").symlink_to(source / "oven/__init__.py")
    files = {
        "path": {"_oven.pth": str(source)},
        "finder": finder({"oven": str(source / "oven")}),
        "old finder": finder({"oven": str(source / "oven")}, ""),
        "editables": {
            "_editable_impl_oven.pth": "import _editable_impl_oven",
            "_editable_impl_oven.py": f"F.map_module('oven', {str(source / 'oven/__init__.py')!r})",
        },
        "links": {"__editable__.oven-1.pth": str(tree)},
    }
    assert project.install(files[way]).found() == FOUND


@pytest.mark.parametrize("sibling", [None, "src/acme/own.py", f".venv/{SITE_PACKAGES}/acme/a.py"])
@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("import acme.shop.oven", "acme.shop.oven.heat"),
        ("import acme.shop.oven as oven", "oven.heat"),
        ("from acme.shop import oven", "oven.heat"),
        ("from acme import shop", "shop.oven.heat"),
        ("from acme.shop.oven import heat", "heat"),
    ],
)
def test_a_finder_may_map_a_part_of_a_namespace_package(project, imports, call, sibling):
    project.write({"../parts/hot/__init__.py": OVEN, **({sibling: ""} if sibling else {})})
    project.install(finder({"acme.shop.oven": str(project.root.parent / "parts/hot")}))
    source = DROPS_HEAT.replace("import oven", imports).replace("oven.heat", call)
    assert project.write({"test_a.py": source}).found() == FOUND


def test_several_finders_may_map_one_namespace_package(project):
    for name in ("fridge", "oven", "sink"):
        project.write({f"../{name}/acme/{name}.py": OVEN})
        mapping = {"acme": str(project.root.parent / name / "acme")}
        project.install({f"__editable___{name}_finder.py": f"MAPPING = {mapping!r}"})
    source = DROPS_HEAT.replace("import", "from acme import")
    assert project.write({"test_a.py": source}).found() == FOUND


@pytest.mark.parametrize(
    "files",
    [
        {"src/oven.py": SYNC_OVEN},
        {"packages/oven/pyproject.toml": "", "packages/oven/oven.py": SYNC_OVEN},
        {"reactlint.toml": 'library-paths = ["../lent"]', "../lent/oven.py": SYNC_OVEN},
    ],
)
def test_the_projects_own_and_listed_code_comes_before_installed_code(project, files):
    assert (
        project.install({"oven.py": OVEN}).write({"test_a.py": DROPS_HEAT, **files}).found() == []
    )


@pytest.mark.parametrize("environment", [True, False])
def test_library_paths_may_name_site_packages(project, environment):
    settings = f'library-paths = [".venv/{SITE_PACKAGES}"]'
    project.install({"oven.py": OVEN}).write({"test_a.py": DROPS_HEAT, "reactlint.toml": settings})
    assert project.found(environment=environment) == FOUND


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, FOUND),
        ({"pytest.ini": "[pytest]\naddopts = -p no:kit"}, []),
        ({"conftest.py": "import pytest\n@pytest.fixture\ndef oven(): return 1"}, []),
        ({"shop.py": "class Oven:\n    def heat(self): ...\n"}, []),
    ],
)
def test_an_installed_plugins_fixture_is_resolved(project, files, expected):
    assert project.install(PLUGIN).write({"test_a.py": USES_FIXTURE, **files}).found() == expected


@pytest.mark.parametrize(
    "plugin", ["from .more import *", "from .more import oven", "pytest_plugins = ['kit.more']"]
)
def test_a_plugin_may_take_its_fixtures_from_elsewhere(project, plugin):
    project.install({**PLUGIN, "kit/more.py": PLUGIN["kit/plugin.py"], "kit/plugin.py": plugin})
    assert project.write({"test_a.py": USES_FIXTURE}).found() == FOUND


def test_a_plugins_autouse_fixture_is_not_part_of_every_test(project):
    plugin = """
        import pytest

        @pytest.fixture(autouse=True)
        def skip_sleeps(request, monkeypatch):
            if request.node.get_closest_marker("fast"):
                monkeypatch.setattr("time.sleep", lambda _: None)
    """
    project.install({**PLUGIN, "kit/plugin.py": plugin})
    source = (
        "import time\ndef test_a(kiln):\n    kiln.fire()\n    time.sleep(1)\n    assert kiln.hot\n"
    )
    assert project.write({"test_a.py": source}).found() == [("test_a.py", 4, "RL201")]


@pytest.mark.parametrize("module", ["oven", "oven.testing", "oven.tests.test_all", "oven.conftest"])
@pytest.mark.parametrize("environment", [".venv", "tests/env"])
def test_installed_code_is_not_a_test_helper(project, module, environment):
    path = module.replace(".", "/")
    project.install({f"{path}.py": "async def heat():\n    assert 1 < 2\n"}, environment)
    source = DROPS_HEAT.replace("import oven", f"import {module} as oven")
    assert project.write({"test_a.py": source}).found(environment=environment) == FOUND


def test_only_what_a_test_uses_is_read(project, monkeypatch):
    project.install(
        {
            "oven/__init__.py": "import huge\nfrom .core import heat\nfrom .other import cool",
            "oven/core.py": f"import huge\n{OVEN}",
            "oven/other.py": "",
            "huge.py": "",
            "unused.py": "",
            "by_product.py": "",
        }
    ).write({"test_a.py": f"{DROPS_HEAT}import unused, shop", "shop.py": "import by_product"})
    paths, read = set(), Inputs.read
    monkeypatch.setattr(Inputs, "read", lambda self, path: paths.add(path) or read(self, path))
    assert project.found(select=("ALL",)) == FOUND
    installed = {path.partition("site-packages/")[2] for path in paths if str(project.root) in path}
    assert installed - {""} == {"oven/__init__.py", "oven/core.py"}


@pytest.mark.parametrize(
    ("files", "source", "code"),
    [
        (
            {"httpx/__init__.py": "class AsyncClient:\n    def get(self): ..."},
            "import httpx\nasync def test_a():\n    httpx.AsyncClient().get()",
            "RL102",
        ),
        (
            {"anyio/__init__.py": "from .loop import sleep", "anyio/loop.py": "async def sleep(): ..."},
            "import anyio\nasync def test_a(kiln):\n    await kiln.fire()\n    await anyio.sleep(1)\n    assert kiln.hot",
            "RL201",
        ),
        (
            {"tenacity.py": "def retry(function):\n    return Retrying(function)"},
            "import tenacity\n@tenacity.retry\nasync def heat(): ...\nasync def test_a():\n    heat()",
            "RL102",
        ),
        (
            {"reactivex/__init__.py": "", "feed.py": "import reactivex\ndef ticks() -> reactivex.Observable: ..."},
            "import feed\nasync def test_a():\n    assert await feed.ticks() == 1",
            "RL303",
        ),
        (
            {"elasticsearch/__init__.py": "def __getattr__(name): ..."},
            "from elasticsearch import Elasticsearch\ndef test_a():\n    es = Elasticsearch()\n    es.index(index='a')\n    assert es.search(index='a')",
            "RL401",
        ),
    ],
)  # fmt: skip
def test_a_known_library_keeps_its_meaning_when_installed(project, files, source, code):
    found = project.install(files).write({"test_a.py": source}).found()
    assert [found_code for *_, found_code in found] == [code]


def test_a_workspace_inside_a_repository_finds_its_members_with_nothing_installed(project):
    files = {
        "backend/pyproject.toml": "",
        "backend/packages/kitchen/pyproject.toml": "",
        "backend/packages/kitchen/oven.py": OVEN,
        "backend/tests/test_a.py": DROPS_HEAT,
    }
    project.write(files).commit()
    assert project.found() == [("backend/tests/test_a.py", 5, "RL102")]
