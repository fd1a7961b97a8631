"""If the model were right, three tests would crash or hang, so something unseen makes it sync."""


class Lockers:
    async def rent(self, number): ...
    async def ring(self): ...
    async def count(self): ...


def test_rent_gives_a_key():
    key = Lockers().rent(1)
    assert key.number == 1


def test_rent_gives_a_price():
    assert Lockers().rent(2)["price"]


async def test_rent_is_compared():
    assert Lockers().rent(3) == "key"


async def test_rent_is_dropped():
    Lockers().rent(4)


def test_front_bell():
    lockers = Lockers()
    lockers.ring()
    lockers.front.wait()


def test_back_bell():
    lockers = Lockers()
    lockers.ring()
    lockers.back.wait()


def test_side_bell():
    lockers = Lockers()
    lockers.ring()
    lockers.side.wait()


async def test_one_mistake_proves_nothing():
    assert Lockers().count() == 0  # expect: awaitable-as-condition
    Lockers().count()  # expect: unawaited-call
