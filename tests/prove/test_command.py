import subprocess
import sys
import venv

import pytest
from proving import contents, prove, run_prove, verdicts, write

SPARE = "def test_idle():\n    time.sleep(0.01)  # spare\n"


def test_the_projects_own_options_do_not_bend_the_experiment(project):
    plugins = "-p xdist.plugin -p pytest_rerunfailures -p random_order.plugin -p pytest_cov.plugin -p pytest_timeout"
    options = "-n 2 -x --reruns 3 --random-order --cov --cov-fail-under=100 --timeout=0.001 --junitxml=out.xml"
    source = """
        tries = []

        @pytest.mark.flaky(reruns=2)
        def test_saved_by_a_rerun():
            kiln = Kiln()
            time.sleep(0.01)  # rerun
            tries.append(1)
            assert kiln.hot or len(tries) > 1

        def test_heats():
            kiln = Kiln()
            time.sleep(0.01)  # needed
            assert kiln.hot
    """
    settings = f"[pytest]\naddopts = {plugins} {options}\n"
    write(project, {"pytest.ini": settings, "test_a.py": source, "test_b.py": SPARE})
    before = contents(project)
    assert verdicts(prove(project)[1]) == {
        "rerun": "needs-the-wait", "needed": "needs-the-wait", "spare": "passes-without",
    }  # fmt: skip
    assert contents(project) == before


def test_pytest_gets_the_arguments_after_two_dashes(project):
    other = SPARE.replace("idle", "other").replace("spare", "deselected")
    ignored = SPARE.replace("spare", "ignored") + "raise SystemExit\n"
    broken = "import missing\n" + SPARE.replace("spare", "broken")
    write(project, {"test_a.py": SPARE + other, "slow/test_b.py": ignored, "test_c.py": broken})
    done, sleeps = prove(project, "--", "-k", "idle", "--ignore=slow")
    assert [name for name, it in verdicts(sleeps).items() if it != "not-judged"] == ["spare"]
    assert "No module named 'missing'" in sleeps["broken"]["detail"]
    assert done.returncode == 0


def test_the_report_prints_what_tests_say_as_plain_text(project):
    source = """
        def test_loud():
            time.sleep(0.01)
            raise ValueError("[bold]\\x1b[2J")
    """
    write(project, {"test_a.py": source})
    done = run_prove(project)
    assert "  test_a.py:6  0.01 s in 1 test\n" in done.stdout
    assert "test_a.py::test_loud: failed as it is: ValueError: [bold]\\x1b[2J\n" in done.stdout
    assert "1 sleep: 1 not-judged.\nreactlint: no sleep could be judged: test_a.py::" in done.stderr
    assert done.returncode == 2


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({}, ["--python", "nowhere"], "--python: nowhere is not a program"),
        ({}, ["--", "--no-such-option"], "unrecognized arguments: --no-such-option"),
        ({}, ["--", "-k", "and"], "Wrong expression passed to '-k'"),
        ({}, ["--diff", "--output-format=json"], "--diff cannot be used with"),
        ({}, ["--", "-k", "nothing"], "no sleep could be judged: pytest selects no test"),
        ({}, ["--timeout=nan"], "--timeout must be a number"),
        ({"conftest.py": "import missing"}, [], "No module named 'missing'"),
        ({"test_a.py": "import missing\n" + SPARE}, [], "cannot collect test_a.py"),
    ],
)
def test_what_stops_pytest_is_named(project, files, arguments, cause):
    write(project, {"test_a.py": SPARE, **files})
    done = run_prove(project, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_the_projects_environment_is_used_and_sees_no_package_of_reactlints(project):
    write(project, {"test_a.py": SPARE})
    venv.create(project.root / ".venv", symlinks=True)
    done = project.call("prove")
    assert done.returncode == 2
    assert "pytest is not installed for" in done.stderr


def test_without_a_sleep_nothing_is_run(project):
    project.write({"test_a.py": "raise SystemExit\n"})
    done = project.call("prove")
    assert (done.returncode, done.stderr) == (0, "No fixed sleeps in the test flow.\n")


def test_the_other_commands_do_not_import_it():
    code = "import sys, reactlint.cli, reactlint.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"reactlint.prove", "psutil"}.isdisjoint(loaded)
    assert "reactlint.cli.prove" in loaded


def test_harmless_sleeps_are_summed_up(project):
    write(project, {"test_a.py": "def test_idle():\n" + "    time.sleep(0.01)\n" * 8})
    lines = run_prove(project).stdout.splitlines()
    assert sum("remedy: keep" in line for line in lines) == 5
    assert lines[-2:] == ["  and 3 more, 0.03 s in all; --output-format json lists them", ""]


def test_a_plugin_that_changes_the_exit_status_does_not_stop_the_run(project):
    conftest = "def pytest_sessionfinish(session):\n    session.exitstatus = 3\n"
    test = "def test_a():\n    time.sleep(0.01)  # spare\n"
    write(project, {"conftest.py": conftest, "test_a.py": test})
    assert verdicts(prove(project)[1]) == {"spare": "passes-without"}


def test_an_internal_error_of_pytest_is_shown(project):
    conftest = "def pytest_runtestloop():\n    raise RuntimeError('no clay')\n"
    write(project, {"conftest.py": conftest, "test_a.py": "def test_a():\n    time.sleep(0.01)\n"})
    done = run_prove(project)
    assert (done.returncode, "RuntimeError: no clay" in done.stderr) == (2, True)
