"""`should` turns a stream's error into an AssertionError, so a fix must not put it in the way."""

import pytest

HELPERS = """\
import asyncio, pytest
from reactivex import operators as ops
async def pull(stream):
    return await stream.pipe(ops.first(), ops.to_future())
async def pull_text(stream):
    return str(await pull(stream))
async def test_a(kiln):
"""


@pytest.mark.parametrize(
    ("body", "is_rewritten"),
    [
        ("    assert await pull(kiln.heat)", True),
        ("    with pytest.raises(ValueError):\n        await pull(kiln.heat)", False),
        (
            "    try:\n        await pull_text(kiln.heat)\n    except ValueError:\n        pass",
            False,
        ),
        ("    pytest.raises(ValueError, asyncio.run, pull(kiln.heat))", False),
    ],
)
def test_a_helper_keeps_an_error_that_its_caller_expects(fixed, body, is_rewritten):
    assert ("should(stream)" in fixed(f"{HELPERS}{body}\n")) == is_rewritten
