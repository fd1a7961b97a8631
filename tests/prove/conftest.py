import pytest


@pytest.fixture(autouse=True)
def plain_pytest(monkeypatch):
    """A project names the plugins that it wants, and runs under this Python."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(variable, raising=False)
