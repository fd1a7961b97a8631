"""The package as users get it: outside the checkout, and through the real pre-commit."""

import subprocess
import sys

import pytest
from support import DROPPED, DROPS_HEAT, OVEN, REPOSITORY, Project

pytestmark = pytest.mark.install


def run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """Return a repository that holds the working tree, so that uncommitted work is tested too."""
    names = run(
        "git", "-C", REPOSITORY, "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    ).stdout.split("\0")
    files = {
        name: (REPOSITORY / name).read_bytes() for name in names if (REPOSITORY / name).is_file()
    }
    copy = Project(tmp_path_factory.mktemp("clone")).write(files)
    copy.commit()
    return copy.root


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_works_outside_the_checkout(project, clone, tmp_path, way):
    source = f"git+{clone.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
        [source] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "env")
    scripts = tmp_path / "env" / "bin"
    assert run(scripts / "pip", "install", source).returncode == 0
    project.write({"test_a.py": DROPPED})
    assert run(scripts / "reactlint", "--output-format=concise").stdout.startswith(
        "test_a.py:5:5: RL102"
    )
    assert "`server` extra" in run(scripts / "reactlint", "server").stderr
    assert "No module named 'rules'" in run(scripts / "python", "-c", "import rules").stderr


def test_both_hooks_run_under_pre_commit(project, clone, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    revision = run("git", "-C", clone, "rev-parse", "HEAD").stdout.strip()
    hooks = "[{id: reactlint, args: [--force-exclude]}, {id: reactlint-fix}]"
    config = f"repos: [{{repo: '{clone}', rev: '{revision}', hooks: {hooks}}}]"
    dropped = DROPPED.replace("sleep(1)", "sleep(0)")  # Once awaited, this is no finding.
    project.write(
        {".pre-commit-config.yaml": config, "test_a.py": dropped, "app.py": dropped}
    ).commit()

    def hook(name):
        return run(sys.executable, "-m", "pre_commit", "run", "--all-files", name)

    failed = hook("reactlint")
    assert (failed.returncode, "test_a.py:5:5" in failed.stdout, "app.py" in failed.stdout) == (
        1,
        True,
        False,
    )
    assert "files were modified" in hook("reactlint-fix").stdout
    assert (hook("reactlint").returncode, project.read("app.py")) == (0, dropped)
    assert "Environment" not in failed.stdout  # The hook's own is not the project's.
    project.write({"test_a.py": DROPS_HEAT}).install({"oven.py": OVEN})
    assert "test_a.py:5:5" in hook("reactlint").stdout


def test_a_system_hook_reads_the_activated_environment_and_skips_a_template(
    project, tmp_path, monkeypatch
):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    entry = f"{sys.executable} -m reactlint --force-exclude"
    hook = f"{{id: lint, name: lint, entry: '{entry}', language: system, types: [python]}}"
    project.install({"oven.py": OVEN}, tmp_path / "env").write(
        {
            ".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]",
            "template/{{name}}/pyproject.toml": "{% if web %}",
            "template/{{name}}/test_b.py": DROPPED,
            "test_a.py": DROPS_HEAT,
        }
    ).commit()
    shown = run(sys.executable, "-m", "pre_commit", "run", "--all-files").stdout
    assert ("test_a.py:5:5" in shown, "template" in shown) == (True, False)
