import reactivex
from reactivex import operators as ops


def test_a_later_step_is_what_is_checked(vault):
    vault.coins.pipe(ops.do_action(vault.bell))  # expect: unsubscribed-observable
    vault.deposit(1)
    vault.bell.assert_called_once()


def test_from_callback_is_cold_but_to_async_starts_at_once(vault):
    reactivex.to_async(vault.seal)()
    reactivex.from_callback(vault.seal)()  # expect: unsubscribed-observable
