
from reactlint.testing import should



async def test_query_for_one_entry(atlas):
    rows = await should(atlas.find(path="alps")).emit()  # expect: query-for-one-item
    assert rows[0]["name"] == "Alps"


async def test_query_for_existence(atlas):
    rows = await should(atlas.find(path="atlantis")).emit()
    assert not rows


async def test_query_after_a_barrier(atlas):
    await atlas.settle()
    rows = await should(atlas.find(path="alps")).emit()
    assert rows[0]["name"] == "Alps"
