import reactivex
from reactivex import operators as ops
from reactivex.subject import Subject


def test_cold_write_never_runs(vault):
    reactivex.from_callable(vault.seal)  # expect: unsubscribed-observable
    assert not vault.alarm


def test_pipe_result_is_dropped():
    seen, coins = [], Subject()
    coins.pipe(ops.do_action(seen.append))  # expect: unsubscribed-observable
    assert seen == []


def test_started_work_needs_no_subscriber(vault):
    reactivex.start(vault.seal)
