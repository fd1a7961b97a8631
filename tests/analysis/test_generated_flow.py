"""Compare the control-flow graph of random functions with running them in every way."""

import random
from contextlib import suppress
from itertools import count, pairwise

import pytest
from support import SEEDS

from reactlint.api import Outcome, flow, outcome_after

ROUNDS = 50 * len(SEEDS)
MOST_CHOICES = 9
BLOCKS = [
    ["if choose():"],
    ["if choose():", "else:"],
    ["if choose():", "elif choose():", "else:"],
    ["while choose():"],
    ["while choose():", "else:"],
    ["while True:"],
    ["for _ in iter(choose, False):"],
    ["for _ in iter(choose, False):", "else:"],
    ["try:", "except KeyError:"],
    ["try:", "except KeyError:", "except Exception:"],
    ["try:", "except Exception:", "else:"],
    ["try:", "finally:"],
    ["try:", "except KeyError:", "else:", "finally:"],
    ["with suppress(KeyError):"],
]


def generate(seed):
    """Return a test in which each `step(line, value)` records its line and the variable's value."""
    rng, lines = random.Random(seed), ["from contextlib import suppress", "def test_a():"]

    def step(indent):
        assignment = "value = " * (rng.random() < 0.4)
        lines.append(f"{indent}{assignment}step({len(lines) + 1}, value)")

    def block(depth, in_loop):
        indent = "    " * depth
        step(indent)
        for _ in range(rng.randint(depth == 1, 2) if depth < 4 else 0):
            for header in rng.choice(BLOCKS):
                lines.append(indent + header)
                block(depth + 1, in_loop or header.startswith(("for", "while")))
            step(indent)
        jumps = ["return", "raise KeyError", "raise OSError", *["break", "continue"] * in_loop]
        if depth > 1 and rng.random() < 0.45:
            lines.append(indent + rng.choice(jumps))

    lines.append("    value = 3")
    block(1, in_loop=False)
    return "\n".join(lines) + "\n"


class CutShort(BaseException):
    pass


def run(code, choices):
    """Return the steps taken and the ending. `finally` can swallow a cut, so a cut is repeated."""
    trace, left, ticks, cuts = [], iter(choices), count(), []

    def cut(ending):
        cuts.append(ending)
        raise CutShort

    def choose():
        choice = None if cuts else next(left, None)
        return cut("needs a choice") if choice is None else choice

    def step(line, value):
        if cuts or next(ticks) > 200:
            cut("never ends")
        trace.append((line, value))
        return line

    names = {"choose": choose, "step": step}
    exec(code, names)
    ending = "passes"
    with suppress(CutShort):
        try:
            names["test_a"]()
        except (KeyError, OSError):
            ending = "fails"
    return trace, cuts[0] if cuts else ending


def runs_of(source):
    code, pending, runs = compile(source, "generated", "exec"), [()], []
    while pending:
        choices = pending.pop()
        trace, ending = run(code, choices)
        if ending == "needs a choice" and len(choices) < MOST_CHOICES:
            pending += [(*choices, True), (*choices, False)]
        else:
            runs.append((trace, ending))
    return runs


@pytest.fixture
def programs(outline):
    def each():
        for seed in range(ROUNDS):
            source = generate(seed)
            steps = {step.line: step for step in outline(source).mentioning("step")}
            yield source, steps, runs_of(source)

    return each()


pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")  # About jumps in `finally`.


def test_the_graph_has_every_path_that_python_takes(programs):
    for source, steps, runs in programs:
        function = next(iter(steps.values())).scope
        reachable = flow.reachable_from(flow.entry_of(function))
        for line, step in steps.items():
            visits = [(ending, [at for at, _ in trace]) for trace, ending in runs]
            if any(line in lines for _, lines in visits):
                assert step in reachable, source
            if any(ending == "passes" and line not in lines for ending, lines in visits):
                assert not flow.on_every_path(flow.entry_of(function), {step}.__contains__), source


def test_before_and_after_include_each_step_that_runs_next(programs):
    for source, steps, runs in programs:
        pairs = {(a[0], b[0]) for trace, _ in runs for a, b in pairwise(trace)}
        for first, second in pairs:
            if first < second:
                is_in_finally = any(
                    block.keyword == "finally" for block in steps[first].ancestors()
                )
                assert is_in_finally or steps[second] in flow.after(steps[first]), source
                assert steps[first] in flow.before(steps[second]), source


def test_what_always_runs_before_a_step_has_run(programs):
    for source, steps, runs in programs:
        last = steps[max(steps)]
        required = {line for line, step in steps.items() if flow.always_runs_before(step, last)}
        for trace, _ in runs:
            lines = {line for line, _ in trace}
            assert last.line not in lines or required <= lines, source


def test_each_value_comes_from_a_definition_that_reaches_its_use(programs):
    for source, steps, runs in programs:
        for use, definition in {pair for trace, _ in runs for pair in trace}:
            reaching = flow.definitions_reaching("value", steps[use])
            assert definition in [statement.line for statement in reaching], source


def test_a_test_must_fail_exactly_if_no_run_passes(programs):
    decided = set()
    for source, steps, runs in programs:
        endings = {ending for _, ending in runs}
        must_fail = outcome_after(flow.edges_from(steps[min(steps)])) is Outcome.MUST_FAIL
        if "passes" in endings or "needs a choice" not in endings:
            assert must_fail == ("passes" not in endings), source
            decided.add(must_fail)
    assert decided == {True, False}
