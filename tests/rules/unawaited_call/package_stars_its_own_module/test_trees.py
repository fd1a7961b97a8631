"""`core` is the submodule, though the package also takes that name from `trees`."""

import orchard


async def test_tree_is_watered():
    orchard.Tree().water()  # expect: unawaited-call
