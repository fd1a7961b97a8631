import random

from reactlint.base.numbering import Numbering, numbers_in


def test_a_packed_set_unpacks_to_itself_however_many_items_follow():
    rng, numbering = random.Random(0), Numbering()
    sets = [set(rng.sample(range(300), rng.randrange(40))) for _ in range(50)]
    packed = [numbering.pack(items) for items in sets]
    assert [set(numbering.unpack(bits)) for bits in packed] == sets
    assert [{numbering.items[number] for number in numbers_in(bits)} for bits in packed] == sets


def test_a_replaced_item_is_replaced_in_every_set():
    numbering = Numbering()
    bits = numbering.pack(["old", "other"])
    numbering.replace(0, "new")
    assert numbering.unpack(bits) == ["new", "other"]
    assert numbering.unpack(numbering.pack(["old"])) == ["old"]
