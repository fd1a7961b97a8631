from reactlint.testing import should, until


class Shelf:
    async def is_stocked(self): ...
    async def holds(self, key): ...


async def test_coroutine_is_reported_unless_the_predicate_returns_it():
    shelf = Shelf()
    await until(lambda: not shelf.is_stocked())  # expect: awaitable-as-condition
    await until(lambda: shelf.is_stocked() and shelf.label)  # expect: awaitable-as-condition
    await until(lambda: all(shelf.holds(key) for key in "ab"))  # expect: awaitable-as-condition
    await until(lambda: shelf.label and shelf.is_stocked())


async def test_named_predicate_compares_a_coroutine():
    shelf = Shelf()

    def forgets():
        return shelf.holds("a") is not None  # expect: awaitable-as-condition

    async def awaits():
        return await shelf.holds("a") is not None

    await until(forgets)
    await until(awaits)


async def test_predicate_of_match_compares_a_coroutine(keys):
    shelf = Shelf()
    await should(keys).match(lambda key: shelf.holds(key) != 0)  # expect: awaitable-as-condition
