"""One generated method that is awaited says nothing of a generated predicate."""


class Machine:
    def __getattr__(self, name):
        return self.made[name]


async def test_generated_predicate_is_not_taken_for_a_coroutine():
    machine = Machine()
    await machine.to_open()
    assert machine.is_open()
    machine.to_shut()  # expect: unawaited-call
