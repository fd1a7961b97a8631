"""Switch exemptions off in real projects, and show which findings change."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from revisions import Build, DriverFailed

DRIVER = Path(__file__).with_name("exemption_driver.py").read_text(encoding="utf-8")


def exemptions(projects, arguments):
    """Show the findings that change when a predicate always returns False or None."""
    build = Build(arguments.revision)
    choices = {"targets": arguments.targets.split(","), "force": arguments.force_true}
    if arguments.select:
        choices["select"] = arguments.select.split(",")

    def run_trials(project):
        environment = arguments.environment and arguments.environment / project.name
        try:
            return build.run(DRIVER, project, environment, choices)
        except DriverFailed as error:
            raise SystemExit(f"{project.name}: {error}") from error

    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = list(pool.map(run_trials, projects))
    trials_by_predicate, has_crashed = {}, False
    for project, (trials, crashes) in zip(projects, outcomes, strict=True):
        for crash in crashes:
            print(f"crash in {project.name} with nothing switched off: {crash}")
            has_crashed = True
        for predicate, trial in trials.items():
            trials_by_predicate.setdefault(predicate, {})[project.name] = trial
    if arguments.findings or len(trials_by_predicate) == 1:
        for predicate, trials in trials_by_predicate.items():
            _show_changes(predicate, trials)
    _show_table(trials_by_predicate)
    return has_crashed


def _show_changes(predicate, trials):
    for project, trial in trials.items():
        if trial["gained"] or trial["lost"] or trial["crashes"]:
            print(f"{predicate} in {project}")
        for sign, change in (("+", "gained"), ("-", "lost")):
            for path, line, code, source in trial[change]:
                print(f"  {sign} {project}/{path}:{line} {code} {source}")
        for crash in trial["crashes"]:
            print(f"  crash in {project}: {crash}")


def _show_table(trials_by_predicate):
    width = max(map(len, trials_by_predicate), default=0)
    print(f"{'exemption':{width}}  gained projects    lost projects   files crashes")
    for predicate, trials in trials_by_predicate.items():
        cells = []
        for change in ("gained", "lost"):
            counts = [len(trial[change]) for trial in trials.values() if trial[change]]
            cells.append(f"{sum(counts):7} {len(counts):8}")
        files = sum(trial["files"] for trial in trials.values())
        crashes = sum(len(trial["crashes"]) for trial in trials.values())
        print(f"{predicate:{width}}", *cells, f"{files:7} {crashes:7}")
