import pytest
from support import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    for variable in ("FORCE_COLOR", "NO_COLOR", "REACTLINT_CACHE_DIR"):
        monkeypatch.delenv(variable, raising=False)
    return Project(root).write({"pyproject.toml": ""})
