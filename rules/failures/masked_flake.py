from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    arguments,
    called_name,
    constant,
    is_test,
    last_name,
    rule,
    value_of,
    vocabulary,
    words,
)

_RERUNS = ("flaky", "retry", "rerun", "reruns", "flakey")
_SKIPS = ("skip", "skipif", "skipIf", "skipUnless", "skipTest", "xfail")


@rule(
    "RL505", "warning", on=(cst.Decorator, cst.Call), screen=words(*_RERUNS, *_SKIPS), default=False
)
def masked_flake(site: Site[Any]) -> Iterator[Fault]:
    """Checks for a rerun, skip or xfail that hides a flaky test.

    ## Why is this bad?
    A test that passes only on its third try has hit a race twice, and the race may be in the
    product. A test that is skipped in CI guards nothing there.

    ## Example
    ```python
    @pytest.mark.flaky(reruns=3)
    def test_pump_starts(pump):
        assert pump.on
    ```

    ## Use instead
    ```python
    def test_pump_starts(pump):
        for attempt in eventually():
            with attempt:
                assert pump.on
    ```

    ## What is not reported
    - A skip for a platform: `skipif(sys.platform == "win32")`.
    - A skip for a missing dependency: `pytest.importorskip("uvloop")`.
    - A retry decorator on a helper: `@retry` above `def connect()`.
    """
    statement = site.statement
    advice = "look for the race with `reactlint prove --flakes`, and wait on its condition"
    if type(site.node) is cst.Decorator:
        below = statement
        while below.keyword == "@" and below.next:
            below = below.next
        is_on_tests = below.defines is not None and (
            below.defines.is_class or is_test(below.defines)
        )
        if last_name(site.node.decorator) in _RERUNS and is_on_tests:
            yield Fault(site, "rerunning hides the failures of this test", advice)
        return
    name = last_name(site.node)
    if (
        name in _RERUNS
        and statement.keyword != "@"
        and called_name(site).startswith("pytest.mark.")
    ):
        yield Fault(site, "rerunning hides the failures of these tests", advice)
    elif name in _SKIPS and (
        name == "skipTest" or called_name(site).startswith(("pytest.", "unittest."))
    ):
        reasons = [part for part in arguments(site) if isinstance(part.node, cst.BaseString)]
        given = [part for part in arguments(site) if part not in reasons]
        conditions = [*given, *filter(None, (value_of(part).site for part in given))]
        conditions += [Site.of(block) for block in statement.ancestors() if block.keyword == "if"]
        if any(word in vocabulary.CI for part in conditions for word in _names_and_keys(part)):
            message = "this test is skipped or allowed to fail depending on whether it runs in CI"
            yield Fault(site, message, advice)
        elif any(str(constant(reason)) in vocabulary.FLAKINESS for reason in reasons):
            yield Fault(site, "this test is switched off because it is flaky", advice)


def _names_and_keys(condition: Site[Any]) -> list[str]:
    """Return the words of a condition: `CI` for both `not CI` and `os.getenv("CI")`."""
    keys = [str(constant(key)) for key in condition.find(cst.SimpleString)]
    return [*keys, *(name.node.value for name in condition.find(cst.Name))]
