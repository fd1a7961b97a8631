import pytest
from support import Project

ACTIVATION = ("VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PRE_COMMIT")


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    for variable in (*ACTIVATION, "FORCE_COLOR", "NO_COLOR", "REACTLINT_CACHE_DIR"):
        monkeypatch.delenv(variable, raising=False)
    return Project(root).write({"pyproject.toml": ""})
