import pytest


class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
@pytest.fixture(params=["sync", "async"])
def mode(request):
    return request.param
@pytest.fixture
def conn(mode):
    return {"sync": SyncConn, "async": Conn}[mode]()
async def test_sync_arm_that_returns_early_is_left_alone(conn, mode):
    if mode == "sync":
        conn.send()
        return
    await conn.send()


class Kettle:
    async def boil(self): ...


class StoveKettle:
    def boil(self): ...


def either_kettle(is_electric):
    if is_electric:
        return Kettle()
    else:
        return StoveKettle()


async def test_sync_kind_has_returned(is_electric):
    kettle = either_kettle(is_electric)
    if isinstance(kettle, StoveKettle):
        return
    kettle.boil()  # expect: unawaited-call


async def test_sync_kind_only_loops(is_electric, stove):
    kettle = either_kettle(is_electric)
    if isinstance(kettle, StoveKettle):
        while not stove.is_lit:
            stove.spark()
    kettle.boil()


async def test_sync_kind_breaks_out_of_an_endless_loop(is_electric, stove):
    kettle = either_kettle(is_electric)
    if isinstance(kettle, StoveKettle):
        while True:
            if stove.spark():
                break
    kettle.boil()


async def test_sync_kind_breaks_only_out_of_an_inner_loop(is_electric, stove):
    kettle = either_kettle(is_electric)
    if isinstance(kettle, StoveKettle):
        while True:
            for burner in stove.burners:
                if burner.spark():
                    break
    kettle.boil()  # expect: unawaited-call


async def test_sync_kind_may_match_no_case(is_electric, stove):
    kettle = either_kettle(is_electric)
    if isinstance(kettle, StoveKettle):
        match stove.fuel:
            case "none":
                return
    kettle.boil()


async def test_sync_kind_leaves_by_every_case(is_electric, stove):
    kettle = either_kettle(is_electric)
    if isinstance(kettle, StoveKettle):
        match stove.fuel:
            case "none":
                return
            case _:
                try:
                    return stove.light()
                except OSError:
                    raise
    kettle.boil()  # expect: unawaited-call


async def test_narrowed_by_one_side_of_an_and(is_electric, is_full):
    kettle = either_kettle(is_electric)
    if is_full and isinstance(kettle, Kettle):
        kettle.boil()  # expect: unawaited-call


async def test_narrowed_to_an_unknown_class(is_electric, kind):
    kettle = either_kettle(is_electric)
    if isinstance(kettle, kind):
        kettle.boil()
