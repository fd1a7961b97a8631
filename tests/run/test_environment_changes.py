"""The cache, the gate and the baseline follow the environment."""

import json
import random
import shutil

import pytest
from support import DROPPED, DROPS_HEAT, OVEN, SEEDS, SITE_PACKAGES

from reactlint import ReactlintError

SYNC_OVEN = "def heat(): ...\n"
FOUND = [("test_a.py", 5, "RL102")]
BASELINE = ".reactlint-baseline.json"
FIXTURE = "import pytest, oven as module\n@pytest.fixture\ndef oven():\n    return module\n"
VERSIONS = {
    "oven.py": [None, OVEN, SYNC_OVEN, b"\xff"],
    "oven-stubs/__init__.pyi": [None, None, OVEN, SYNC_OVEN],
    "a.pth": [None, "extra", "other"],
    "extra/oven.py": [OVEN, SYNC_OVEN],
    "kit.py": [None, FIXTURE, FIXTURE],
    "kit-1.dist-info/entry_points.txt": [None, "", "[pytest11]\nkit = kit"],
}


@pytest.mark.parametrize("seed", SEEDS)
def test_cached_and_uncached_results_agree_as_packages_come_and_go(project, seed):
    rng, outcomes = random.Random(seed), set()
    project.write(
        {"test_a.py": DROPS_HEAT, "test_b.py": "async def test_b(oven):\n    oven.heat()"}
    )
    for _ in range(70):
        name, environment = rng.choice(list(VERSIONS)), rng.choice([".venv", "venv", "venv"])
        if rng.random() < 0.1:
            shutil.rmtree(project.root / ".venv", ignore_errors=True)
        elif (text := rng.choice(VERSIONS[name])) is None:
            (project.root / environment / SITE_PACKAGES / name).unlink(missing_ok=True)
        else:
            project.install({name: text}, environment)
        choice = rng.choice([None, None, None, False])
        report = project.lint(cache=True, environment=choice)
        assert report == project.lint(environment=choice)
        outcomes.add(len(report.findings))
    assert len(outcomes) > 1


@pytest.mark.parametrize("way", ["path", "finder", "links"])
@pytest.mark.parametrize("environment", [".venv", "../env"])
def test_the_merge_base_sees_its_own_code_through_an_editable_install(project, way, environment):
    module = project.root / "python/hot/oven.py"
    tree = project.root / "build/__editable__.oven-1"
    tree.mkdir(parents=True)
    (tree / "oven.py").symlink_to(module)
    files = {
        "path": {"a.pth": str(module.parent)},
        "finder": {
            "a.pth": "import __editable___a_finder; __editable___a_finder.install()",
            "__editable___a_finder.py": f"MAPPING = {{'oven': {str(module.with_suffix(''))!r}}}",
        },
        "links": {"a.pth": str(tree)},
    }
    project.write({"test_a.py": DROPS_HEAT, module: SYNC_OVEN, ".gitignore": ".venv\nbuild"})
    project.install(files[way], environment).commit()
    project.write({module: OVEN})
    assert project.found(changed_since="HEAD", environment=environment) == FOUND
    project.commit()
    project.write({module: f"{OVEN}later = 1\n"})
    assert project.found(changed_since="HEAD", environment=environment) == []


@pytest.mark.parametrize("settings", ["", 'environment = ".venv"'])
def test_the_merge_base_has_todays_environment_even_if_git_sees_it_as_new(project, settings):
    project.write({"test_a.py": DROPS_HEAT, "reactlint.toml": settings}).commit()
    project.install({"oven.py": OVEN}, "../env")
    (project.root / ".venv").symlink_to("../env")
    report = project.lint(changed_since="HEAD")
    assert (report.findings, report.skipped, report.notes) == ([], 1, ())


@pytest.fixture
def accepted(project):
    project.install({"oven.py": OVEN}).install({}, "../bare")
    project.write({"test_a.py": DROPS_HEAT + DROPPED}).lint(write_baseline=True)
    return project


def needs(project):
    rows = json.loads(project.read(BASELINE))["findings"]
    return {row["function"]: row.get("needs") for row in rows}


@pytest.mark.parametrize("update", ["prune_baseline", "write_baseline"])
@pytest.mark.parametrize("environment", [False, "../bare"])
def test_an_entry_outlives_the_absence_of_its_packages(accepted, update, environment):
    assert needs(accepted) == {"test_kiln": None, "test_oven": ["oven"]}
    assert accepted.lint(environment=environment).stale == 0
    accepted.write({"test_a.py": DROPS_HEAT})
    assert accepted.lint(environment=environment, **{update: True}).stale == 1
    assert (needs(accepted), accepted.found()) == ({"test_oven": ["oven"]}, [])


def test_an_entry_is_pruned_where_its_packages_are_present(accepted):
    accepted.install({"oven.py": SYNC_OVEN}).lint(prune_baseline=True)
    assert needs(accepted) == {"test_kiln": None}


def test_an_entrys_packages_are_recorded_after_fixes_too(project):
    project.install({"oven.py": OVEN})
    project.write({"test_a.py": DROPS_HEAT.replace("async ", "") + DROPPED.replace("(1)", "(0)")})
    assert project.lint(fix=True, write_baseline=True).fixed == 1
    assert needs(project) == {"test_oven": ["oven"]}


def test_an_entry_whose_needs_is_not_a_list_is_refused(accepted):
    accepted.write({BASELINE: accepted.read(BASELINE).replace('["oven"]', '"oven"')})
    with pytest.raises(ReactlintError, match="a wrong value"):
        accepted.lint()
