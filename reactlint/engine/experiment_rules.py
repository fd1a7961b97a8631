"""The rules that `reactlint prove` applies by running the tests. `check` never reports them."""

from reactlint.authoring.rule import Rule

FLAKY_TEST = Rule(
    "RL601",
    "flaky-test",
    "warning",
    """Checks for a test that fails under a busy machine's delays, or at times with no delay.

    `reactlint prove --flakes` reports this. It stalls the process as a short timer starts, makes
    threads start, wake and end late, and makes the clock coarse. A correctly synchronised test
    survives all of these. The finding stands on the line that started the timer or handed off the
    work, and gives the smallest delay that failed the test and a command that replays it.

    ## Why is this bad?
    The test fails now and then although the code is right, so people learn to rerun it and
    overlook real failures. Wait for the event itself, and give every timeout that should not
    expire several seconds: that costs nothing while the test passes. Test timers on a virtual
    clock.

    ## Example
    ```python
    def test_worker_runs():
        done = threading.Event()
        threading.Thread(target=done.set).start()
        assert done.wait(0.1)
    ```

    ## Use instead
    ```python
    def test_worker_runs():
        done = threading.Event()
        threading.Thread(target=done.set).start()
        assert done.wait(10)
    ```

    ## What is not reported
    - A test that tolerates `--delay` seconds (0.3 by default) at one place, and twice that in all.
    - A test that always fails, or that fails only after another test.
    - A race with another process, which is never delayed.

    A suppression comment may stand on the reported line, or on the test's `def` line.
    """,
)

CHECK_NEVER_RAN = Rule(
    "RL602",
    "check-never-ran",
    "error",
    """Checks for a check in a passing test that did not run, under any of the test's parameters.

    `reactlint prove --checks` reports this, for the first such check of a test. Usually it stands
    in a callback that nothing calls, in a loop over an empty collection, or after a call that
    raises.

    ## Why is this bad?
    The test passes whatever the check says. Record what the callback receives and assert on that
    afterwards, or assert that the collection is not empty.

    ## Example
    ```python
    def test_errors_name_their_line():
        errors = [line for line in ["ok: 1"] if line.startswith("error")]
        for error in errors:
            assert ":" in error
    ```

    ## Use instead
    ```python
    def test_errors_name_their_line():
        errors = [line for line in ["error: 1"] if line.startswith("error")]
        assert errors
        for error in errors:
            assert ":" in error
    ```

    ## What is not reported
    - A check in a branch that was not taken, such as `if sys.platform == "win32":` or `except`.
    - A guard that is meant never to run, such as `pytest.fail()` or `assert False`.
    - A check in a callback whose effect the test asserts on, as in `assert not errors`.
    - A check in a shared helper or fixture.
    - A test of which some parameter failed, was skipped or was not selected.
    """,
)

CHECK_CANNOT_FAIL = Rule(
    "RL603",
    "check-cannot-fail",
    "error",
    """Checks for a check that was forced to fail, and whose test still passed.

    `reactlint prove --checks` reports this. Something catches the failure: a handler in the test,
    the product around a callback or a fake, or a thread or task whose result nobody reads. Where
    it can, the finding shows that line.

    ## Why is this bad?
    The test passes whether the code works or not, and the check may already be failing unseen.
    Record the values, and assert on them in the test itself.

    ## Example
    ```python
    def test_job_gets_the_name():
        def job(name):
            assert name == "north"

        with ThreadPoolExecutor() as pool:
            pool.submit(job, "north")
    ```

    ## Use instead
    ```python
    def test_job_gets_the_name():
        names = []
        with ThreadPoolExecutor() as pool:
            pool.submit(names.append, "north")
        assert names == ["north"]
    ```

    ## What is not reported
    - A check that is expected to fail, as under `pytest.raises(AssertionError)`.
    - A check whose `except AssertionError` makes another check, or that is retried before a
      final check.
    - A check in a shared helper or fixture.
    """,
)

EXPERIMENT_RULES = (FLAKY_TEST, CHECK_NEVER_RAN, CHECK_CANNOT_FAIL)
