"""Replay a repository's commits, and check that a warm cache reports what an uncached run does."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import corpus

from reactlint import Options, lint_paths
from reactlint.run.cache import Cache
from reactlint.run.runner import Run

OPTIONS = Options(select=("ALL",), jobs=1, show_limits=True)


def git(folder, *words):
    return subprocess.check_output(["git", *words], cwd=folder, text=True)


def count_reusable(checkout):
    """Return the number of files whose cache entry still holds."""
    run, cache = Run(OPTIONS), Cache(OPTIONS)
    paths = run.discovery.find([str(checkout)], force_exclude=False)
    return sum(cache.load(run.layouts.of(path), path) is not None for path in paths)


def replay(checkout, count):
    """Print a row for each commit that changes Python files, and return how many disagree."""
    log = git(
        checkout, "rev-list", "--first-parent", f"--max-count={count + 1}", "HEAD", "--", "*.py"
    )
    first, *later = reversed(log.split())
    git(checkout, "checkout", "--quiet", first)
    lint_paths([checkout], OPTIONS)
    disagreements = 0
    print("| Commit | Files | From the cache | Findings | The same |\n|---|---|---|---|---|")
    for commit in later:
        git(checkout, "checkout", "--quiet", commit)
        reused = count_reusable(checkout)
        warm, uncached = (
            lint_paths([checkout], OPTIONS._replace(cache=on)) for on in (True, False)
        )
        disagreements += warm != uncached
        cells = commit[:9], len(warm.files), reused, len(warm.findings), warm == uncached
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    return disagreements


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("repository", help="a path or an address that `git clone` takes")
parser.add_argument("--commits", type=int, default=30)
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    git(None, "clone", "--quiet", "--no-checkout", arguments.repository, scratch)
    git(scratch, "sparse-checkout", "set", "--no-cone", *(f"*{suffix}" for suffix in corpus.KEPT))
    raise SystemExit(bool(replay(Path(scratch).resolve(), arguments.commits)))
