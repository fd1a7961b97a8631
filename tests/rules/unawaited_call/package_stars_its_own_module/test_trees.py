"""`core` is the submodule, though the package also takes that name from `trees`."""

import orchard


async def test_class_is_found_through_a_star_import_of_a_submodule():
    orchard.Tree().water()  # expect: unawaited-call
