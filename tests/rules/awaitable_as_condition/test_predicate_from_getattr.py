"""One generated method that is awaited says nothing of a generated predicate."""


class Machine:
    def __getattr__(self, name):
        return self.made[name]


async def test_moves():
    machine = Machine()
    await machine.to_open()
    assert machine.is_open()
    machine.to_shut()  # expect: unawaited-call
