"""One run of `prove --flakes` or `prove --checks`. Both start from the same plain run."""

from collections.abc import Iterator

from reactlint.authoring.rule import Rule
from reactlint.base.errors import ReactlintError
from reactlint.engine.experiment_rules import CHECK_CANNOT_FAIL, CHECK_NEVER_RAN, FLAKY_TEST
from reactlint.prove.checks.experiments import DeadChecks
from reactlint.prove.checks.sites import Points
from reactlint.prove.evidence import Evidence, example_of, headline
from reactlint.prove.flakes.experiments import Flakes
from reactlint.prove.runner import Pytest, Setup
from reactlint.prove.suite import Suite
from reactlint.prove.trials import Function
from reactlint.reports.text import counted


class Session:
    """Runs the experiments, and keeps what is confirmed even if the run is interrupted."""

    def __init__(self, suite: Suite, checks: bool, largest_delay: float) -> None:
        """`largest_delay` is zero if flakes are not asked for."""
        self._suite, self._checks, self._largest_delay = suite, checks, largest_delay
        self._experiments: list[DeadChecks | Flakes] = []
        self.rules: list[Rule] = [CHECK_NEVER_RAN, CHECK_CANNOT_FAIL] if checks else []
        self.rules += [FLAKY_TEST] if largest_delay else []
        self.tests_run = 0
        self.judged: set[Function] = set()
        """The functions of which every test went through every experiment."""
        self.is_whole = False
        """Whether that is true of all the tests in the targets."""

    def evidence(self) -> list[Evidence]:
        return [evidence for each in self._experiments for evidence in each.evidence()]

    def run(self) -> None:
        suite = self._suite
        if suite.changed_tests == {}:
            return
        points = Points(suite.modules(suite.files_of_tests()) if self._checks else [])
        setup = Setup(
            points.sources,
            judges_xfail=True,
            largest_delay=self._largest_delay,
            test_files=suite.real_test_files() if self._largest_delay else (),
        )
        with suite.pytest(setup) as pytest:
            try:
                suite.survey(pytest)
            finally:
                self.tests_run = len(pytest.baseline)
            self._experiments += [DeadChecks(suite, pytest, points)] if self._checks else []
            if self._largest_delay:
                self._experiments.append(Flakes(suite, pytest, self._largest_delay))
            for experiment in self._experiments if pytest.baseline else ():
                experiment.run()
        self._account_for_the_rest(pytest)

    def _account_for_the_rest(self, pytest: Pytest) -> None:
        """Note the tests that could not be judged, or raise an error if that is all of them."""
        reported = {evidence.test for evidence in self.evidence()}
        unjudged = {
            test: usual
            for test, usual in pytest.baseline.items()
            if not usual.passed and test not in reported
        }
        if not pytest.baseline and self._suite.changed_tests is None:
            raise ReactlintError("no test could be judged: pytest selects no test")
        for test, usual in unjudged.items():
            if len(unjudged) == len(pytest.baseline):
                cause = f"{test} {usual.status} as it is: {headline(usual)}"
                if usual.failed or self._suite.changed_tests is None:
                    raise ReactlintError(f"no test could be judged: {cause}")
        self._suite.notes += _describe_failures(pytest, [t for t in unjudged if unjudged[t].failed])
        left_out = self._suite.partly_run(pytest)
        left_out |= {tuple(pytest.tests[test]["function"]) for test in unjudged}
        self.judged = {tuple(test["function"]) for test in pytest.tests.values()} - left_out
        self.is_whole = not left_out and not self._suite.is_narrowed and not pytest.uncollected


def _describe_failures(pytest: Pytest, tests: list[str]) -> Iterator[str]:
    unexpected = [test for test in tests if "xfail" not in pytest.tests[test]["marks"]]
    if unexpected:
        example = f"{example_of(unexpected)}: {headline(pytest.baseline[unexpected[0]])}"
        count = counted(len(unexpected), "test")
        yield f"{count} failed in the plain run and could not be judged: {example}"
