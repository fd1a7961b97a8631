import os

import pytest
from support import Project

ACTIVATION = ("VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PRE_COMMIT")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Return more workers than CPUs, because the tests of `prove` spend much time waiting."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Let bytecode be cached, or hundreds of processes each compile reactlint and the plugins."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    for variable in (*ACTIVATION, "FORCE_COLOR", "NO_COLOR", "REACTLINT_CACHE_DIR"):
        monkeypatch.delenv(variable, raising=False)
    return Project(root).write({"pyproject.toml": ""})
