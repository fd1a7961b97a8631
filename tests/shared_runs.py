"""For tests that share a run of `prove`, because starting pytest and waiting for a hang are slow."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from support import Project


@contextmanager
def without_plugins():
    """Give a module's fixture the plain pytest that each single test of `prove` gets."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        yield


def new_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("shared").resolve() / "project").write(
        {"pyproject.toml": ""}
    )


def side_by_side(tmp_path_factory, run, cases):
    """Call `run(project, case)` for all cases at once. Return a project and a future for each."""
    projects = {case: new_project(tmp_path_factory) for case in cases}
    with without_plugins(), ThreadPoolExecutor(len(projects)) as pool:
        return {
            case: (project, pool.submit(run, project, case)) for case, project in projects.items()
        }
