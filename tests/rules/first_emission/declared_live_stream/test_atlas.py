
from reactlint.testing import should



async def test_first_item_after_a_write_may_be_stale(atlas):
    await should(atlas.rename("alps", "Alpen")).emit()
    entry = await should(atlas.watch("alps")).emit()  # expect: first-emission
    assert entry["name"] == "Alpen"


async def test_matching_the_expected_item_is_left_alone(atlas):
    await should(atlas.rename("alps", "Alpen")).emit()
    await should(atlas.watch("alps")).match(lambda entry: entry["name"] == "Alpen")
