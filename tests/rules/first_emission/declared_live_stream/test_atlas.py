
from reactlint.testing import should



async def test_first_snapshot(atlas):
    await should(atlas.rename("alps", "Alpen")).emit()
    entry = await should(atlas.watch("alps")).emit()  # expect: first-emission
    assert entry["name"] == "Alpen"


async def test_matching_snapshot(atlas):
    await should(atlas.rename("alps", "Alpen")).emit()
    await should(atlas.watch("alps")).match(lambda entry: entry["name"] == "Alpen")
