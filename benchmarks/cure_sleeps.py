"""Count what `reactlint prove --fix` cures in a project, and time the tests before and after.

This runs the project's tests, in a git work tree that has no changes. The cures are saved as a
patch and then undone. What follows `--` is passed to pytest.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from prove_cost import Run, timed


def sleeps_in(run: Run) -> list[dict]:
    """Return the sleeps of the JSON report, which stands among the lines of progress."""
    lines = [line for _, line in run.log]
    return json.loads("\n".join(lines[lines.index("{") : lines.index("}") + 1]))["sleeps"]


def tests_of(sleeps: list[dict]) -> list[str]:
    """Return the tests that reach these sleeps, in the order of the source."""
    in_order = sorted(sleeps, key=lambda sleep: (sleep["path"], sleep["line"]))
    return list(dict.fromkeys(test for sleep in in_order for test in sleep["tests"]))


def seconds_in_tests(pytest: list[str], folder: Path, junit: Path) -> float:
    """Return the time that pytest reports for the tests and their fixtures, which must pass."""
    timed([*pytest, f"--junitxml={junit}"], folder)
    report = ElementTree.parse(junit)
    if report.findall(".//failure") or report.findall(".//error"):
        sys.exit(f"a test failed: see {junit}")
    return sum(float(case.get("time")) for case in report.iter("testcase"))


@contextmanager
def busy_machine() -> Iterator[None]:
    """Keep two processes spinning for each CPU."""
    spin = [sys.executable, "-c", "while True: pass"]
    processes = [subprocess.Popen(spin) for _ in range(2 * os.cpu_count())]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder in which pytest is started")
    parser.add_argument("targets", nargs="*", help="paths of tests, from that folder")
    parser.add_argument("--python", required=True, type=os.path.abspath, help="the project's")
    parser.add_argument("--plain-runs", type=int, default=5, help="their median is used")
    parser.add_argument("--busy-runs", type=int, default=5, help="of the cured tests, under load")
    parser.add_argument("--reports", type=Path, required=True, help="for the report and the patch")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, pytest_arguments = parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :]
    folder, reports = options.folder, options.reports.resolve()
    reports.mkdir(parents=True, exist_ok=True)
    git = ["git", "-C", folder]
    if subprocess.check_output([*git, "diff"]):
        sys.exit(f"{folder} has changes")

    pytest = [options.python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *pytest_arguments]
    runs = range(options.plain_runs)

    def median_seconds_in(tests: list[str]) -> float:
        command, junit = [*pytest, *tests], reports / "junit.xml"
        return statistics.median(seconds_in_tests(command, folder, junit) for _ in runs)

    timed([*pytest, *options.targets, "--collect-only"], folder)  # This fills the bytecode caches.
    command = [sys.executable, "-m", "reactlint", "prove", "--fix", *options.targets]
    command += ["--python", options.python, "--output-format=json", "--", *pytest_arguments]
    try:
        run = timed(command, folder)
        load, sleeps = os.getloadavg()[0], sleeps_in(run)
        (reports / "log").write_text("".join(f"{at:6.1f} {line}\n" for at, line in run.log))
        (reports / "sleeps.json").write_text(json.dumps(sleeps, indent=2))
        (reports / "cures.diff").write_bytes(subprocess.check_output([*git, "diff"]))
        cured = tests_of([sleep for sleep in sleeps if sleep["fixed"]])
        after = median_seconds_in(cured) if cured else 0
        with busy_machine():
            for _ in range(options.busy_runs if cured else 0):
                seconds_in_tests([*pytest, *cured], folder, reports / "junit.xml")
    finally:
        subprocess.run([*git, "checkout", "--quiet", "--", "."], check=True)
    before = median_seconds_in(cured) if cured else 0
    affected = tests_of(sleeps)
    plain = statistics.median(timed([*pytest, *affected], folder).seconds for _ in runs)

    judged = [sleep for sleep in sleeps if sleep["verdict"] != "not-judged"]
    remedies = Counter(sleep["remedy"] for sleep in judged)
    print(f"{len(judged)} of {len(sleeps)} sleeps judged: {dict(remedies)}")
    print(f"{len(cured)} cured tests: {before:.2f} s before, and {after:.2f} s after")
    print(f"they passed {options.plain_runs} times, and {options.busy_runs} times under load")
    print(
        f"--fix: {run.seconds:.0f} s at a load of {load:.1f}, or {run.seconds / plain:.1f} plain "
        f"runs of the {len(affected)} affected tests ({plain:.1f} s)"
    )


if __name__ == "__main__":
    main()
