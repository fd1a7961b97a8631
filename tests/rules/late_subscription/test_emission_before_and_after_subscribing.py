from reactivex.subject import ReplaySubject, Subject

from reactlint.testing import should


async def test_item_emitted_before_should_subscribes_is_lost():
    opened = Subject()
    opened.on_next("door")  # expect: late-subscription
    await should(opened).be("door")


async def test_replay_subject_keeps_an_early_item():
    opened = ReplaySubject(1)
    opened.on_next("door")
    await should(opened).be("door")


async def test_chain_built_before_the_emission_sees_it():
    opened = Subject()
    heard = should(opened).be("door")
    opened.on_next("door")
    await heard
