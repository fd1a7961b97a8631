from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    Statement,
    Style,
    checks_among,
    is_test,
    keywords,
    rule,
    vocabulary,
)


@rule("RL109", "error", on=cst.For, screen=keywords("for").holding("async"), default=False)
def empty_stream_passes(site: Site[cst.For]) -> Iterator[Fault]:
    """Checks for a test whose only assertions are inside `async for`.

    ## Why is this bad?
    If the stream is empty, the loop's body never runs and the test passes.

    ## Example
    ```python
    async def test_readings_are_positive(pump):
        async for reading in pump.readings():
            assert reading > 0
    ```

    ## Use instead
    ```python
    async def test_readings_are_positive(pump):
        readings = [reading async for reading in pump.readings()]
        assert readings
        assert min(readings) > 0
    ```

    ## What is not reported
    - A test that also asserts outside the loop, for example on the number of items.
    - A loop that must not be entered, whose body is only `pytest.fail(...)`.
    - A retry loop, such as `async for attempt in eventually():`.
    """
    loop, test = site.statement, site.scope
    names = site.at(site.node.iter).find(cst.Name)
    is_a_retry = any(name.node.value in vocabulary.POLLING for name in names)
    if not loop.is_async or not is_test(test) or is_a_retry or _is_in_an_async_loop(loop):
        return
    inside = [check for check in checks_among(loop.inside()) if check.style is not Style.FAIL]
    outside = (statement for statement in test.statements if not _is_in_an_async_loop(statement))
    if inside and not any(checks_among(outside)):
        yield Fault(
            loop,
            "every assertion is inside this loop, so the test passes if the stream is empty",
            "collect the items, and assert that there are some",
            related={inside[0].site: "never reached if nothing arrives"},
        )


def _is_in_an_async_loop(statement: Statement) -> bool:
    return any(block.keyword == "for" and block.is_async for block in statement.ancestors())
