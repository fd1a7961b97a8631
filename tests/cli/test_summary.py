import pytest
from support import DROPPED, SLEEPY


@pytest.fixture
def suite(project):
    project.write({f"test_{n:02}.py": SLEEPY for n in range(19)})
    return project.write({"test_x.py": DROPPED + SLEEPY * 2, "test_y.py": ""})


def test_a_long_report_ends_with_where_to_start(suite):
    lines = suite.call().stderr.splitlines()
    assert lines[0] == "1 error and 21 warnings in 20 of 21 files."
    assert [" ".join(line.split()) for line in lines[lines.index("Where to start:") + 1 :]] == [
        "add --fix to apply 1 safe fix",
        "add --errors-only to see just the 1 error",
        "add --write-baseline to accept what is left, and fail only on new findings",
        "reactlint explain RL201 to read about the most common rule, sleep-as-wait (21)",
        "add --statistics to rank the files; test_x.py has the most (3)",
    ]
    assert "Where to start" not in suite.call("test_x.py").stderr


@pytest.mark.parametrize(
    "options",
    ["--statistics", "--fix", "--unsafe-fixes", "--fix --unsafe-fixes", "--diff --unsafe-fixes"],
)
def test_no_option_that_was_given_is_advised(suite, options):
    suite.write({"conftest.py": "import reactlint.testing"})
    # These bytes do not survive decoding and encoding, so the file's fixes are refused and remain.
    suite.write({"test_x.py": b"# coding: utf-7\n# +AGE-\n" + (DROPPED + SLEEPY * 20).encode()})
    advice = suite.call(*options.split()).stderr.replace(";", " ").replace(".", " ").split()
    assert [option for option in options.split() if option in advice] == []


def test_only_the_option_that_is_missing_is_advised(suite):
    suite.write({"conftest.py": "import reactlint.testing"})
    assert "21 fixable with --unsafe-fixes." in suite.call("--fix").stderr


@pytest.mark.parametrize("option", ["--errors-only", "--no-baseline", "--prune-baseline", "-"])
def test_no_option_that_would_be_refused_is_advised(project, option):
    source = DROPPED + "    asyncio.sleep(1)\n" * 20
    advice = project.write({"test_a.py": source}).call(option, stdin=source).stderr
    assert ("Where to start" in advice, "--write-baseline" in advice) == (True, False)


def test_errors_only_hides_and_counts_warnings(suite):
    done = suite.call("--errors-only", "--output-format=concise")
    assert [line.split()[1] for line in done.stdout.splitlines()] == ["RL102"]
    assert "21 warnings not shown" in done.stderr
    assert suite.call("--errors-only", "--fix").stderr.startswith("No errors in 21 files.")


def test_hidden_warnings_are_neither_fixed_nor_stale(suite):
    suite.write({"conftest.py": "import reactlint.testing"})
    assert suite.lint(errors_only=True, fix=True, unsafe_fixes=True).fixed == 1
    suite.lint(write_baseline=True)
    assert suite.lint(errors_only=True).stale == 0


def test_statistics_rank_the_files(suite):
    ranking = suite.call("--statistics").stdout.partition("\n\n")[2].splitlines()
    assert ranking[:2] == [" 3  test_x.py", " 1  test_00.py"]
    assert ranking[10:] == ["10 more in 10 other files"]


def test_the_summary_counts_fixes_that_need_the_wait_helpers(suite):
    assert (
        "The wait helpers would allow 21 fixes: run `reactlint vendor tests/waits`,"
        " and add the setting that it prints." in suite.call().stderr
    )
