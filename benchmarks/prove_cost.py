"""Time a plain pytest run of a project, and `reactlint prove --flakes` and `--checks` beside it.

This runs the project's tests. What follows `--` is passed to pytest. The tests are first collected
once, so that every timed run finds Python's bytecode caches.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

MODES = ("flakes", "checks")


class Run(NamedTuple):
    seconds: float
    log: list[tuple[float, str]]
    """Each line of standard error, with the seconds from the start at which it was printed."""


def timed(command: list[str], folder: Path) -> Run:
    """Return how long the command took. It may exit with 1, for a failed test or a finding."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        log = [
            (time.perf_counter() - started, line.decode(errors="replace").rstrip())
            for line in process.stdout
        ]
    if process.returncode not in (0, 1):
        sys.exit("\n".join(line for _, line in log[-20:]))
    return Run(time.perf_counter() - started, log)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder in which pytest is started")
    parser.add_argument("targets", nargs="*", help="paths of tests, from that folder")
    parser.add_argument("--python", required=True, type=os.path.abspath, help="the project's")
    parser.add_argument("--mode", choices=MODES, action="append", help="by default both")
    parser.add_argument("--plain-runs", type=int, default=3, help="their median is used")
    parser.add_argument("--reports", type=Path, required=True, help="a folder for the findings")
    parser.add_argument("--stages", action="store_true", help="show when each stage began")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, pytest_arguments = parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :]
    options.reports.mkdir(parents=True, exist_ok=True)

    pytest = [options.python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options.targets]
    pytest += pytest_arguments
    timed([*pytest, "--collect-only"], options.folder)
    plain = statistics.median(
        timed(pytest, options.folder).seconds for _ in range(options.plain_runs)
    )
    print(f"plain: {plain:.1f} s at a load of {os.getloadavg()[0]:.1f}")
    for mode in options.mode or MODES:
        report = options.reports.resolve() / f"{mode}.json"
        command = [sys.executable, "-m", "reactlint", "prove", f"--{mode}", *options.targets]
        command += ["--python", options.python, "--output-format=json", "-o", str(report)]
        run = timed([*command, "--", *pytest_arguments], options.folder)
        tests = int(re.match(r"Ran (\d+)", run.log[-1][1])[1])
        findings = len(json.loads(report.read_text())["findings"])
        print(
            f"--{mode}: {run.seconds:.1f} s at a load of {os.getloadavg()[0]:.1f}, or "
            f"{run.seconds / plain:.1f} plain runs; {findings} findings in {tests} tests, or "
            f"{findings / tests * 1000:.1f} for each thousand"
        )
        for seconds, line in run.log if options.stages else ():
            print(f"  {seconds:6.1f} s  {line}")


if __name__ == "__main__":
    main()
