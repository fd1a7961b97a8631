import time

from waiting import await_glaze, await_heat


def test_heats(kiln):
    await_heat(kiln)
    assert kiln.hot


def test_glazes(kiln):
    await_glaze(kiln)


def test_a_missing_pot_raises(kiln):
    pots = kiln.shelf.pots
    for _ in range(50):
        if len(kiln.shelf.pots) > 1:
            break
        time.sleep(0.01)
    second = pots[1]
    assert second.cracks == 0
