from reactivex.subject import ReplaySubject, Subject

from reactlint.testing import should


async def test_signal_fires_first():
    opened = Subject()
    opened.on_next("door")  # expect: late-subscription
    await should(opened).be("door")


async def test_signal_is_replayed():
    opened = ReplaySubject(1)
    opened.on_next("door")
    await should(opened).be("door")


async def test_assertion_starts_first():
    opened = Subject()
    heard = should(opened).be("door")
    opened.on_next("door")
    await heard
