"""Lint real projects, and show what a change to reactlint does to the findings.

The projects are fetched into $REACTLINT_CORPUS, or ~/.cache/reactlint-corpus.
"""

import argparse
import ast
import shutil
import statistics
import sys
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
import labels
from exemption_report import exemptions
from revisions import Build

SLOW_FACTOR = 4


def lint_all(build, projects, arguments, **options):
    if arguments.select:
        options["select"] = arguments.select.split(",")

    def lint(project):
        environment = arguments.environment and arguments.environment / project.name
        return build.lint(project, environment, **options)

    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = list(pool.map(lint, projects))
    for project, outcome in zip(projects, outcomes, strict=True):
        if not outcome.files:
            print(f"{project.name} was not linted:", *outcome.crashes, file=sys.stderr)
    return outcomes


def findings_in(outcomes):
    return [finding for outcome in outcomes for finding in outcome.findings]


def show_crashes(projects, outcomes):
    crashes = [
        f"crash in {project.name}: {crash}"
        for project, outcome in zip(projects, outcomes, strict=True)
        for crash in outcome.crashes
    ]
    print(*crashes, f"{len(crashes)} crashes", sep="\n")
    return bool(crashes)


def show_differences(before, after, key=lambda finding: finding.key, verdicts=None):
    """Print the findings that were lost and gained, and return True if there are any."""
    totals = Counter()
    for sign, these, those in (("-", before, after), ("+", after, before)):
        others = Counter(map(key, those))
        for finding in sorted(these, key=lambda found: (found.code, found.key)):
            others[key(finding)] -= 1
            if others[key(finding)] < 0:
                verdict = (verdicts or {}).get(finding.key)
                print(sign, finding, *([f"[{verdict}]"] if verdict else []))
                totals[finding.code, sign] += 1
    for code in sorted({code for code, _ in totals}):
        print(f"{code}: {totals[code, '+']} gained, {totals[code, '-']} lost")
    print(f"{len(before)} findings before, {len(after)} after")
    return bool(totals)


def compare(projects, arguments):
    """Show the findings gained and lost since a revision, the crashes, and the CPU time."""
    builds = Build(arguments.base), Build(arguments.revision)
    if arguments.retime:
        for build in builds:
            build.forget()
        for project in projects:  # Side by side, so that both meet the same load.
            for build in builds:
                lint_all(build, [project], arguments)
    old, new = (lint_all(build, projects, arguments) for build in builds)
    show_differences(findings_in(old), findings_in(new), verdicts=labels.read(arguments.labels))
    rows = [
        (project.name, before.seconds, after.seconds)
        for project, before, after in zip(projects, old, new, strict=True)
    ]
    rows.append(("all", *(sum(outcome.seconds for outcome in outcomes) for outcomes in (old, new))))
    for name, before, after in rows:
        change = f"{after / before - 1:+.0%}" if before else ""
        print(f"CPU {name:32} {before:7.2f} s {after:7.2f} s {change:>6}")
    for name, times in slow_projects(projects, new):
        print(f"slow: {name} costs {times:.0f} times the median for each line")
    return show_crashes(projects, new)


def slow_projects(projects, outcomes):
    """Return the projects whose cost per line, without start-up, is far above the median."""
    start_up = min((outcome.seconds for outcome in outcomes if outcome.files), default=0)
    costs = []
    for project, outcome in zip(projects, outcomes, strict=True):
        lines = sum((project / path).read_bytes().count(b"\n") for path in outcome.files)
        costs.append((outcome.seconds - start_up) / max(lines, 1))
    usual = statistics.median(costs)
    # A project that takes hardly longer than starting does is not worth a look.
    return [
        (project.name, cost / usual)
        for project, outcome, cost in zip(projects, outcomes, costs, strict=True)
        if outcome.seconds > 2 * start_up and cost > SLOW_FACTOR * usual > 0
    ]


def sample(projects, arguments):
    """Print a seeded sample of each rule's findings, as rows to be given a verdict."""
    findings = findings_in(lint_all(Build(arguments.revision), projects, arguments))
    known = labels.read(arguments.labels) if arguments.unlabelled else {}
    print("project\tpath\tline\tcode\tname\tmessage\thelp")
    for finding in labels.sample(findings, arguments.size, arguments.per_project, arguments.seed):
        if finding.key not in known:
            print(*finding.key, finding.name, finding.message, finding.help, sep="\t")
    return False


def score(projects, arguments):
    """Show each rule's precision by the labels, and any lost finding that is labelled `act`."""
    findings = findings_in(lint_all(Build(arguments.revision), projects, arguments))
    verdicts, names = labels.read(arguments.labels), {project.name for project in projects}
    wanted = {key for key, verdict in verdicts.items() if verdict == "act" and key[0] in names}
    lost = sorted(wanted - {finding.key for finding in findings})
    for project, path, line, code in lost:
        print(f"lost {project}/{path}:{line} {code}")
    print(*labels.score(findings, verdicts), sep="\n")
    print(
        f"{len(wanted) - len(lost)} of {len(wanted)} findings that are labelled `act` are reported."
    )
    return False


def screens(projects, arguments):
    """Check that the findings are the same when every statement is shown to every rule."""
    build = Build(arguments.revision)
    on, off = (
        lint_all(build, projects, arguments, **options) for options in ({}, {"screen": False})
    )
    # With no screen, libcst also meets statements that no rule needs, and refuses a few.
    found = (
        [finding for finding in findings_in(outcomes) if finding.code != "RL900"]
        for outcomes in (on, off)
    )
    return show_differences(*found, key=tuple) | show_crashes(projects, off)


def respell(projects, arguments):
    """Check that the findings are the same after `ast.unparse` has rewritten every test file."""
    build = Build(arguments.revision)
    written = lint_all(build, projects, arguments)
    copies = [
        _respelt(project, outcome.files) for project, outcome in zip(projects, written, strict=True)
    ]
    respelt = lint_all(build, copies, arguments)
    found = findings_in(written), findings_in(respelt)
    differs = show_differences(
        *found, key=lambda finding: (finding.project, finding.path, finding.function, finding.code)
    )
    return differs | show_crashes(copies, respelt)


def _respelt(project, files):
    copy = corpus.HOME / ".respelt" / project.name
    if not copy.is_dir():
        shutil.copytree(project, copy)
        for path in (copy / file for file in files):
            with warnings.catch_warnings(action="ignore"):
                try:
                    tree = ast.parse(path.read_bytes())
                except SyntaxError:
                    print(f"not rewritten, as it needs a newer Python: {path}", file=sys.stderr)
                    continue
            path.write_text(ast.unparse(tree), encoding="utf-8")
    return copy


def parse_arguments():
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("projects", nargs="*", help="only projects whose names start with these")
    shared.add_argument(
        "--pins",
        type=Path,
        action="append",
        help="a list of pins to use instead of corpus.txt; repeatable",
    )
    shared.add_argument("--revision", help="lint with this revision instead of the working tree")
    shared.add_argument("--select", help="rules, such as ALL or RL1,RL201")
    shared.add_argument("--labels", type=Path, default=labels.TABLE)
    shared.add_argument("--jobs", type=int, default=2, help="projects at a time")
    corpus.add_environment_option(shared)
    targets = argparse.ArgumentParser(add_help=False)
    targets.add_argument(
        "targets", help="rules.FAMILY, rules.FAMILY.MODULE or MODULE:FUNCTION, joined by commas"
    )
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for command in (compare, sample, score, screens, respell, exemptions):
        parents = [targets, shared] if command is exemptions else [shared]
        parsers[command] = commands.add_parser(
            command.__name__, parents=parents, help=command.__doc__, description=command.__doc__
        )
        parsers[command].set_defaults(command=command)
    parsers[compare].add_argument("--base", default="HEAD")
    parsers[compare].add_argument("--retime", action="store_true", help="reuse no earlier run")
    parsers[sample].add_argument("--size", type=int, default=30, help="findings for each rule")
    parsers[sample].add_argument(
        "--per-project", type=int, default=6, help="the most findings of one rule from one project"
    )
    parsers[sample].add_argument("--seed", type=int, default=1)
    parsers[sample].add_argument(
        "--unlabelled", action="store_true", help="omit findings that have a label"
    )
    parsers[exemptions].add_argument("--findings", action="store_true", help="list each change")
    parsers[exemptions].add_argument(
        "--force-true", action="store_true", help="make the predicates return True instead"
    )
    return parser.parse_args()


if __name__ == "__main__":
    arguments = parse_arguments()
    projects = corpus.fetch(arguments.pins, arguments.projects, arguments.environment)
    sys.exit(arguments.command(projects, arguments))
