
from reactlint.testing import should



async def test_declared_lagged_read_after_a_write_is_reported(atlas):
    await should(atlas.rename("alps", "Alpen")).emit()
    rows = await should(atlas.find(name="Alpen")).emit()  # expect: query-after-write
    assert len(rows) == 1


async def test_declared_barrier_makes_the_read_safe(atlas):
    await should(atlas.rename("alps", "Alpen")).emit()
    await atlas.settle()
    rows = await should(atlas.find(name="Alpen")).emit()
    assert len(rows) == 1


async def test_direct_read_after_write(atlas):
    await should(atlas.rename("alps", "Alpen")).emit()
    entry = await should(atlas.read("alps")).emit()
    assert entry["name"] == "Alpen"
