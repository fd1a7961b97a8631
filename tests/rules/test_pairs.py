"""Show that each rule is right, by running tests of code that is broken or slow on purpose.

A class in `pairs/` is named after its rule. Its flagged test is `test_passes_wrongly`,
`test_fails_wrongly` or `test_hangs`; the advised spelling is `test_advised_passes` or `_fails`.
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from reactlint import Options, lint_paths
from reactlint.engine.catalogue import built_in_rules

PAIRS = Path(__file__).parent.parent / "pairs"
CODES = [rule.code for rule in built_in_rules() if not rule.code.startswith("RL9")]
VERDICTS = {
    "test_passes_wrongly": "PASSED",
    "test_fails_wrongly": "FAILED",
    "test_hangs": "HUNG",
    "test_advised_passes": "PASSED",
    "test_advised_fails": "FAILED",
}


@pytest.fixture(scope="module")
def verdicts():
    command = [sys.executable, "-m", "pytest", "-q", "-rA", "--tb=no", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=PAIRS, capture_output=True, text=True, check=False)
    rows = re.findall(r"(?m)^(PASSED|FAILED|ERROR) \S+::Test(RL\d+)::(\w+)(.*)", done.stdout)
    return {
        (code, name): "HUNG" if "Hung" in rest else verdict for verdict, code, name, rest in rows
    }


@pytest.fixture(scope="module")
def findings():
    return lint_paths([PAIRS], Options(cache=False)).findings


@pytest.mark.parametrize("code", CODES)
def test_the_flagged_test_lies_and_the_advised_one_does_not(code, verdicts, findings):
    got = {name: verdict for (owner, name), verdict in verdicts.items() if owner == code}
    assert got, f"add a class Test{code} to the file of its family in tests/pairs"
    [flagged] = [name for name in got if "advised" not in name]
    assert len(got) == 2
    assert got == {name: VERDICTS[name] for name in got}
    own = {
        (finding.function, finding.code)
        for finding in findings
        if finding.function.startswith(f"Test{code}.")
    }
    assert (f"Test{code}.{flagged}", code) in own
    assert [function for function, _ in own if "advised" in function] == []
