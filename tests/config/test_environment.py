"""Test which Python environment is read."""

import os
import sys
import venv

import pytest
from support import DROPS_HEAT, OVEN, SITE_PACKAGES

from reactlint import Options
from reactlint.config.layout import Layouts


def used(project, **options):
    found = project.lint(**options).environments
    return [os.path.relpath(path, project.root) for path in found]


def test_the_order_of_discovery(project, monkeypatch):
    project.write({"shop/pyproject.toml": "", "shop/test_a.py": ""})
    assert used(project) == []
    for variable in ("CONDA_PREFIX", "VIRTUAL_ENV"):
        project.install({}, f"../{variable}")
        monkeypatch.setenv(variable, str(project.root.parent / variable))
        assert used(project) == [f"../{variable}"]
    for name in ("venv", ".venv", "shop/venv", "shop/.venv"):
        assert used(project.install({}, name)) == [name]
    project.install({}, "set").install({}, "given")
    project.write({"shop/reactlint.toml": 'environment = "../set"'})
    assert used(project) == ["set"]
    assert used(project, isolated=True) == ["shop/.venv"]
    assert used(project, environment="given") == ["given"]
    assert used(project, environment=False) == []
    assert used(project.write({"shop/reactlint.toml": "environment = false"})) == []


@pytest.mark.parametrize(
    ("variables", "files"),
    [
        ({"VIRTUAL_ENV": "../env", "PRE_COMMIT": "1"}, {"../env/.install_state_v2": ""}),
        ({"VIRTUAL_ENV": "../env", "PRE_COMMIT": "1"}, {"../env/.prek-hook.json": ""}),
        ({"CONDA_PREFIX": "../env", "PRE_COMMIT": "1"}, {"../env/.install_state_v1": ""}),
        ({"CONDA_PREFIX": "../env", "CONDA_DEFAULT_ENV": "base"}, {}),
        ({"CONDA_PREFIX": "../env"}, {"../env/condabin/conda": ""}),
        ({"VIRTUAL_ENV": "../gone"}, {"venv/__init__.py": ""}),
    ],
)
def test_a_hooks_environment_and_condas_base_are_ignored(project, monkeypatch, variables, files):
    project.install({}, "../env").write({"test_a.py": "", **files})
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert used(project) == []


def test_a_system_hook_reads_the_activated_environment(project, monkeypatch):
    project.install({}, "../env").write({"test_a.py": ""})
    monkeypatch.setenv("VIRTUAL_ENV", "../env")
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert used(project) == ["../env"]


@pytest.mark.parametrize(
    "text", ["envs/a b", "envs/a b\n", "\ufeffenvs/a b\r\n", "{root}/envs/a b"]
)
def test_a_venv_file_names_the_environment(project, monkeypatch, text):
    project.install({}, "envs/a b").write({"tests/test_a.py": ""})
    project.write({".venv": text.format(root=project.root).encode()})
    assert used(project) == used(project, environment=".venv") == ["envs/a b"]
    monkeypatch.chdir("tests")
    assert used(project) == ["envs/a b"]


def test_a_venv_file_that_leads_nowhere_is_noted(project):
    project.write({".venv": "gone\n", "test_a.py": "", "test_b.py": ""})
    assert project.lint().notes == (
        f".venv names {project.root / 'gone'}, which does not exist; its packages are not read",
    )
    assert "gone, which does not exist" in project.call("--environment", ".venv").stderr


@pytest.mark.parametrize("beneath", [".venv", "../real"])
@pytest.mark.parametrize("holder", ["beneath", "added"])
@pytest.mark.parametrize("spelling", ['"{}"', '__import__("os").fsdecode(b"{}")'])
def test_the_overlay_of_uv_run_with_is_read_through(
    project, monkeypatch, beneath, holder, spelling
):
    places = {"added": "../added", "beneath": beneath}
    project.install({}, "../added").install({}, beneath).install({"oven.py": OVEN}, places[holder])
    project.write({"test_a.py": DROPS_HEAT})
    real = [(project.root / place).resolve() for place in places.values()]
    calls = [f"site.addsitedir({spelling.format(path / SITE_PACKAGES)})" for path in real]
    layouts = set()
    for overlay in ("../first", "../second"):
        project.install({"_uv_ephemeral_overlay.pth": "; ".join(["import site", *calls])}, overlay)
        project.write({f"{overlay}/pyvenv.cfg": f"extends-environment = {real[1]}"})
        monkeypatch.setenv("VIRTUAL_ENV", overlay)
        assert (project.found(), used(project)) == ([("test_a.py", 5, "RL102")], [beneath])
        layouts.add(Layouts(Options()).of_folder(str(project.root)))
    assert len(layouts) == 1, (
        "the cache is keyed by the layout, and uv makes an overlay for each run"
    )


def test_the_summary_names_each_projects_environment(project):
    for name in ("a", "b"):
        project.write({f"{name}/pyproject.toml": "", f"{name}/test_a.py": DROPS_HEAT})
    project.install({"oven.py": OVEN}, "a/.venv").install({}, "b/venv")
    assert project.found() == [("a/test_a.py", 5, "RL102")]
    assert project.call().stderr.splitlines()[-1] == "Environment: a/.venv, b/venv"
    assert project.call("--environment", "false").stderr == "No findings in 2 files.\n"


@pytest.mark.parametrize(
    ("arguments", "settings", "complaint"),
    [
        (["--environment", "gone"], "", "gone does not exist"),
        (["--environment", "."], "", "project has no site-packages"),
        (["--environment", ""], "", "the value is empty"),
        ([], 'environment = "gone"', "reactlint.toml: `environment`: "),
        ([], "environment = 1", "`environment` must be a path, or false"),
    ],
)
def test_an_unusable_environment_is_an_error(project, arguments, settings, complaint):
    done = project.write({"test_a.py": "", "reactlint.toml": settings}).call(*arguments)
    assert (done.returncode, complaint in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "folder",
    [
        "Lib/site-packages",
        "lib/python3.13t/site-packages",
        "lib/pypy3.11/site-packages",
        "lib64/python3.9/site-packages",
        "lib/python3/dist-packages",
        "local/lib/python3.12/dist-packages",
    ],
)
def test_each_platforms_site_packages_is_found(project, folder):
    project.write({f"env [1]/{folder}/oven.py": OVEN, "test_a.py": DROPS_HEAT})
    assert project.found(environment="env [1]") == [("test_a.py", 5, "RL102")]


def test_an_older_pythons_packages_are_ignored(project):
    project.install({"oven.py": OVEN})
    project.write({".venv/lib/python3.9/site-packages/oven.py": "", "test_a.py": DROPS_HEAT})
    assert len(project.found()) == 1
    assert project.write({".venv/pyvenv.cfg": "version = 3.9.1"}).found() == []


@pytest.mark.parametrize(("inherits", "count"), [("true", 1), ("false", 0)])
def test_system_site_packages_are_read_only_if_inherited(project, inherits, count):
    config = f"home = {project.root.parent}/usr/bin\ninclude-system-site-packages = {inherits}"
    project.install({}).install({"oven.py": OVEN}, "../usr")
    project.write({".venv/pyvenv.cfg": config, "test_a.py": DROPS_HEAT})
    assert len(project.found()) == count


def test_a_real_environment_is_found_by_its_interpreter(project):
    venv.create(project.root / "env", symlinks=sys.platform != "win32")
    [python] = project.root.glob("env/*/python.exe" if sys.platform == "win32" else "env/*/python")
    environment = Layouts(Options(environment=str(python))).of_folder(str(project.root)).environment
    assert (environment.prefix, environment.interpreter()) == (
        str(project.root / "env"),
        str(python),
    )
    assert Layouts(Options()).of_folder(str(project.root)).environment.interpreter() is None


def test_no_code_in_the_environment_is_run(project):
    trap = f"open({str(project.root / 'ran')!r}, 'w')\n"
    project.install(
        {
            "a.pth": f"import os; {trap}",
            "__editable__.b.pth": "import __editable___b_finder; __editable___b_finder.install()",
            "__editable___b_finder.py": f"{trap}MAPPING = {{'b': {trap}}}",
            "sitecustomize.py": trap,
            "oven.py": trap + OVEN,
            "oven-1.dist-info/entry_points.txt": "[pytest11]\noven = oven\n",
        }
    ).write({".venv/bin/python": "#!/bin/sh\ntouch ran\n", "test_a.py": DROPS_HEAT})
    (project.root / ".venv/bin/python").chmod(0o755)
    assert (len(project.found()), (project.root / "ran").exists()) == (1, False)


def test_damaged_metadata_does_not_hide_other_packages(project):
    project.install(
        {
            "a.pth": b"\xff\xfe\0\n# comment\n\nnowhere\nimport __editable___gone",
            "b.pth": "import __editable___b_finder",
            "__editable___b_finder.py": "MAPPING = [",
            "a-1.dist-info/entry_points.txt": "stray\n[pytest11]\n",
            "b-1.dist-info/entry_points.txt": "[pytest11]\nb =\nc = ..\n",
            "oven.py": OVEN,
        }
    )
    source = DROPS_HEAT.replace("test_oven()", "test_oven(kiln)")
    assert project.write({"test_a.py": source}).found() == [("test_a.py", 5, "RL102")]


def test_an_installed_packages_own_tests_can_be_linted(project):
    project.install({"oven/__init__.py": OVEN, "oven/tests/test_a.py": DROPS_HEAT})
    project.install({"oven/tests/__init__.py": ""})
    assert [code for *_, code in project.found(f".venv/{SITE_PACKAGES}/oven/tests")] == ["RL102"]
