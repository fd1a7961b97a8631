"""If the model were right, three tests would crash or hang, so something unseen makes it sync."""


class Lockers:
    async def rent(self, number): ...
    async def ring(self): ...
    async def count(self): ...


def test_attribute_of_the_result_shows_the_method_is_sync():
    key = Lockers().rent(1)
    assert key.number == 1


def test_item_of_the_result_shows_the_method_is_sync():
    assert Lockers().rent(2)["price"]


async def test_comparison_that_would_fail_shows_the_method_is_sync():
    assert Lockers().rent(3) == "key"


async def test_dropped_call_of_a_method_used_as_sync_is_left_alone():
    Lockers().rent(4)


def test_first_of_three_relies_on_the_call_being_sync():
    lockers = Lockers()
    lockers.ring()
    lockers.front.wait()


def test_second_of_three_relies_on_the_call_being_sync():
    lockers = Lockers()
    lockers.ring()
    lockers.back.wait()


def test_third_of_three_relies_on_the_call_being_sync():
    lockers = Lockers()
    lockers.ring()
    lockers.side.wait()


async def test_one_mistake_proves_nothing():
    assert Lockers().count() == 0  # expect: awaitable-as-condition
    Lockers().count()  # expect: unawaited-call
