import textwrap

import pytest

from reactlint.api import (
    Outcome,
    edge_to_handler,
    flow,
    handlers_around,
    outcome_after,
    outcome_without_error,
    poll_at,
)

MUST, MAY, CANNOT = Outcome.MUST_FAIL, Outcome.MAY_FAIL, Outcome.CANNOT_FAIL
SWALLOWED = """
import pytest
def test_a(till):
    errors = []
    try:
        total = till.total()  # here
    except Exception as error:
{}
{}
"""


def outcome_in_handler(step):
    handler = next(handlers_around(step))
    return outcome_after(edge_to_handler(handler, step), wrong_variables=step.binds)


@pytest.mark.parametrize(
    ("handler", "afterwards", "expected"),
    [
        ("pass", "pass", CANNOT),
        ("raise", "pass", MUST),
        ("pytest.fail('no')", "pass", MUST),
        ("pytest.skip('no')", "assert total == 3", CANNOT),
        ("return", "assert total == 3", CANNOT),
        ("if 'busy' not in str(error):\n    raise", "pass", MAY),
        ("pass", "print(total)", MUST),
        ("pass", "if till.jammed:\n    raise OSError", CANNOT),
        ("errors.append(error)", "assert not errors", MAY),
        ("errors.append(error)", "if errors:\n    raise errors[0]", MAY),
        ("total = None", "assert total == 3", MUST),
        ("total = None", "assert total is None", CANNOT),
        ("total = None", "if total:\n    assert total == 3", CANNOT),
        ("total = None", "total = till.tax()\nassert total == 2", CANNOT),
        ("total = None", "double = total\nassert double", MUST),
        ("total = None", "till.pay(total)", MAY),
        ("total = None", "try:\n    assert total\nexcept AssertionError:\n    pass", CANNOT),
        ("total = till.guess()", "assert total == 3", MAY),
    ],
)
def test_outcome_after_a_handler(marked, handler, afterwards, expected):
    blocks = textwrap.indent(handler, " " * 8), textwrap.indent(afterwards, " " * 4)
    assert outcome_in_handler(marked(SWALLOWED.format(*blocks))) is expected


@pytest.mark.parametrize(
    ("loop", "ending", "expected"),
    [
        ("while True", "", MUST),
        ("for _ in range(3)", "", CANNOT),
        ("for _ in range(3)", "else: raise TimeoutError", MUST),
    ],
)
def test_a_retry_fails_in_the_same_way_each_time(marked, loop, ending, expected):
    step = marked(f"""
        def test_a(till):
            {loop}:
                try:
                    assert till.is_open  # here
                    break
                except AssertionError:
                    pass
            {ending}
    """)
    assert outcome_in_handler(step) is expected


@pytest.mark.parametrize(
    ("caller", "expected"),
    [
        ("read(till)", CANNOT),
        ("total = read(till); assert total is not None", MUST),
        ("total = read(till); assert not total", CANNOT),
        ("assert read(till) == 3", MUST),
        ("assert read(till) is None", CANNOT),
        ("till.pay(read(till))", MAY),
        ("pass", CANNOT),
    ],
)
def test_a_helper_is_followed_into_its_callers(marked, caller, expected):
    step = marked(f"""
        def read(till):
            try:
                return till.total()  # here
            except Exception:
                return None
        def test_a(till):
            {caller}
    """)
    assert outcome_in_handler(step) is expected


@pytest.mark.parametrize(
    ("afterwards", "expected"),
    [
        ("pass", CANNOT),
        ("assert kiln.hot", MAY),
        ("assert shelf.pots == 3", MAY),
        ("assert not shelf.errors", CANNOT),
    ],
)
def test_any_assertion_of_progress_may_notice_that_a_poll_ran_out(marked, afterwards, expected):
    loop = marked(f"""
        import time
        def test_a(kiln, shelf):
            end = time.monotonic() + 5
            while True:  # here
                if kiln.hot:
                    break
                if time.monotonic() > end:
                    break
                time.sleep(0.1)
            {afterwards}
    """)
    edges = poll_at(loop).timeout_edges
    assert outcome_after(edges, wrong_variables={"kiln"}, affects_product=True) is expected


@pytest.mark.parametrize(
    ("rest_of_block", "afterwards", "expected"),
    [
        ("pass", "pass", CANNOT),
        ("return", "pytest.fail('no')", CANNOT),
        ("pytest.fail('no')", "pass", MUST),
        ("assert False", "pass", CANNOT),
        ("if till.jammed: pytest.fail('no')", "pass", CANNOT),
        ("pass", "else: pytest.fail('no')", MUST),
        ("pass", "assert refused", MAY),
    ],
)
def test_outcome_if_nothing_is_raised(marked, rest_of_block, afterwards, expected):
    step = marked(f"""
        import pytest
        def test_a(till):
            refused = False
            try:
                till.refund(-1)  # here
                {rest_of_block}
            except Exception:
                refused = True
            {afterwards}
    """)
    assert outcome_without_error(next(handlers_around(step))) is expected


def test_a_value_is_followed_until_its_variable_is_assigned_again(marked):
    read = marked("""
        def test_a(till):
            total = till.total()  # here
            totals = []
            totals.append(total)
            total = till.tax()
            assert total == 2
            assert totals == [3]
    """)
    uses = [use.text for use in flow.leads_to(read, read.binds)]
    assert uses == ["totals.append(total)", "assert totals == [3]"]
    assert [use.text for use in flow.uses_of_definition(read, "total")] == uses[:1]


def test_a_value_is_followed_into_the_block_of_its_statement_on_request(marked):
    loop = marked("""
        def test_a(till):
            for sale in till.sales():  # here
                totals.append(sale.total)
            assert totals == [3]
    """)
    assert list(flow.leads_to(loop, loop.binds)) == []
    uses = [use.text for use in flow.leads_to(loop, loop.binds, with_block=True)]
    assert uses == ["totals.append(sale.total)", "assert totals == [3]"]


def test_a_list_that_a_helper_checks_is_not_taken_to_be_still_empty(marked):
    step = marked("""
        def expect_none(errors):
            assert not errors
        def test_a(till):
            errors = []
            try:
                till.open()  # here
            except Exception as error:
                errors.append(error)
            expect_none(errors)
    """)
    assert outcome_in_handler(step) is MAY
