"""Test `steps_of` and `in_poll` through rules like those that a project would write."""

import libcst as cst

from reactlint.api import Fault, in_poll, is_test, last_name, rule, steps_of
from reactlint.rule_testing import assert_findings, findings_of


@rule("OWN001", "warning", on=cst.FunctionDef)
def list_steps(site):
    """Names a test's steps."""
    if is_test(site.statement.defines):
        names = [last_name(step.call.node) for step in steps_of(site.statement.defines)]
        yield Fault(site, " ".join(names), "none")


@rule("OWN002", "warning", on=cst.Call)
def polled_probe(call):
    """Marks each `probe()` in a poll."""
    if last_name(call.node) == "probe" and in_poll(call):
        yield Fault(call, "polled", "none")


def test_steps_run_through_fixtures_helpers_and_polled_callables_in_order():
    source = """
        import pytest

        @pytest.fixture
        def kiln():
            yield light()
            douse()

        def load(is_full):
            if is_full:
                shut()
            else:
                prop_open()

        def test_firing(kiln):
            load(True)
            wait_until(lambda: is_hot(reading()))
    """
    [finding] = findings_of(list_steps, source)
    assert finding.message == "light load shut wait_until reading is_hot"


def test_a_callable_is_in_a_poll_only_if_one_calls_it():
    source = """
        import backoff
        from reactlint.testing import until

        def for_each(action, items):
            while items:
                action(items.pop())

        @backoff.on_predicate(backoff.expo)
        def is_up():
            return probe()  # expect

        async def test_callables(items):
            def polled():
                return probe()  # expect

            def also_called_once():
                return probe()

            await until(polled)
            await until(lambda: probe())  # expect
            await until(also_called_once)
            also_called_once()
            for_each(lambda item: probe(), items)
            sorted(items, key=lambda item: probe())
    """
    assert_findings(polled_probe, source)
