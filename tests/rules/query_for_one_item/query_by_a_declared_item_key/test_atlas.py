
from reactlint.testing import should



async def test_query_for_one_entry(atlas):
    rows = await should(atlas.find(path="alps")).emit()  # expect: query-for-one-item
    assert rows[0]["name"] == "Alps"


async def test_query_that_expects_no_item_is_left_alone(atlas):
    rows = await should(atlas.find(path="atlantis")).emit()
    assert not rows


async def test_query_after_a_barrier(atlas):
    await atlas.settle()
    rows = await should(atlas.find(path="alps")).emit()
    assert rows[0]["name"] == "Alps"


async def test_key_in_a_dictionary(atlas):
    [row] = await should(atlas.find(where={"path": "alps"})).emit()  # expect: query-for-one-item
    assert row["name"] == "Alps"


async def test_item_is_taken_before_the_check(atlas):
    rows = await should(atlas.find(path="alps")).emit()  # expect: query-for-one-item
    row = rows[0]
    assert row["name"] == "Alps"
