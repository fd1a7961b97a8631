from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    Statement,
    Style,
    can_fail,
    checks_among,
    is_test,
    keywords,
    rule,
    vocabulary,
)


@rule("RL109", "error", on=cst.For, screen=keywords("for").holding("async"), default=False)
def empty_stream_passes(site: Site[cst.For]) -> Iterator[Fault]:
    """A test whose only assertions are inside `async for`.

    If the stream is empty, the loop's body never runs and the test passes.

    ## Flagged
    ```python
    async def test_readings_are_positive(pump):
        async for reading in pump.readings():
            assert reading > 0
    ```

    ## Instead
    ```python
    async def test_readings_are_positive(pump):
        readings = [reading async for reading in pump.readings()]
        assert readings
        assert min(readings) > 0
    ```

    ## Left alone
    A count or flag that is asserted afterwards, a loop that must not be entered, and retry loops
    such as `eventually`.
    """
    loop, test = site.statement, site.scope
    is_a_retry = any(
        it.node.value in vocabulary.POLLING for it in site.at(site.node.iter).find(cst.Name)
    )
    if not loop.is_async or not is_test(test) or is_a_retry:
        return
    inside = [it for it in checks_among(loop.inside()) if it.style is not Style.FAIL]
    outside = [line for line in test.statements if not any(map(_is_async_loop, line.ancestors()))]
    if inside and not can_fail(outside) and not any(map(_is_async_loop, loop.ancestors())):
        yield Fault(
            loop,
            "every assertion is inside this loop, so an empty stream passes",
            "collect the items, and assert that there are some",
            related={inside[0].site: "never reached if nothing arrives"},
        )


def _is_async_loop(block: Statement) -> bool:
    return block.keyword == "for" and block.is_async
