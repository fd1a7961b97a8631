from proving import NEEDED, RACES, SPARE, UNJUDGED, contents, prove, verdicts, write

EACH_KIND = """
def test_heats():
    kiln = Kiln()
    time.sleep(0.01)  # needed
    assert [kiln.hot, 1] == [True, 1]

def test_heats_but_does_not_crack():
    kiln = Kiln()
    time.sleep(0.01)  # races
    assert kiln.hot and not kiln.cracked

def test_two_sleeps():
    time.sleep(0.01)  # spare
    kiln = Kiln()
    time.sleep(
        seconds=0.01)
    assert kiln.hot

def test_either_will_do():
    kiln = Kiln()
    time.sleep(0.01)  # either
    time.sleep(0.01)  # or
    assert kiln.hot

def test_broken():
    time.sleep(0.01)  # broken
    assert 1 == 2

def test_lacks_a_fixture(clay):
    time.sleep(0.01)  # no fixture

@pytest.mark.skip(reason="no clay")
def test_skipped():
    time.sleep(0.01)  # skipped

def test_elsewhere():
    if os.sep == "?":
        time.sleep(0.01)  # unreached

def test_cut_short():
    time.sleep(500)  # unreal

def test_polls():
    while not Kiln():
        time.sleep(0.01)

def test_unrelated():
    open("ran", "w").close()
"""


def test_each_verdict_with_its_evidence_and_no_file_touched(project):
    write(project, {"my tests/test_a b.py": EACH_KIND})
    before = contents(project)
    done, sleeps = prove(project)
    assert verdicts(sleeps) == {
        "races": RACES, "needed": NEEDED, "    time.sleep(": NEEDED,
        "spare": SPARE, "either": SPARE, "or": SPARE,
        "broken": UNJUDGED, "skipped": UNJUDGED, "unreached": UNJUDGED, "unreal": UNJUDGED,
        "no fixture": UNJUDGED,
    }  # fmt: skip
    assert next(iter(sleeps)) == "races"
    assert sleeps["needed"]["tests"] == ["my tests/test_a b.py::test_heats"]
    assert "assert [False, 1] == [True, 1]" in sleeps["needed"]["detail"]
    assert "fails if its other sleeps are removed too" in sleeps["either"]["note"]
    assert "assert 1 == 2" in sleeps["broken"]["detail"]
    assert "no clay" in sleeps["skipped"]["detail"]
    assert "fixture 'clay' not found" in sleeps["no fixture"]["detail"]
    assert "Running the tests as they are: 9 tests\nMaking sleeps late: 4 trials\n" in done.stderr
    assert done.returncode == 1
    assert contents(project) == before


def test_tests_are_found_through_fixtures_helpers_bases_and_parameters(project):
    files = {
        "tests/conftest.py": """
            @pytest.fixture(name="warm")
            def make_warm():
                kiln = Kiln()
                time.sleep(0.01)  # fixture
                return kiln

            @pytest.fixture(scope="session")
            def shared():
                kiln = Kiln()
                time.sleep(0.01)  # session
                return kiln.hot
        """,
        "tests/auto/conftest.py": """
            @pytest.fixture(autouse=True)
            def settle():
                time.sleep(0.01)  # autouse
        """,
        "tests/auto/test_plain.py": "def test_plain(): pass",
        "tests/shop.py": """
            def fired():
                kiln = Kiln()
                time.sleep(0.01)  # helper
                return kiln

            def glazed():
                return fired()

            class Base(unittest.TestCase):
                def setUp(self):
                    self.kiln = Kiln()
                    time.sleep(0.01)  # set-up

            class Mixin:
                def test_inherited(self):
                    time.sleep(0.01)  # inherited
        """,
        "tests/test_uses.py": """
            from shop import Base, fired as made, glazed
            MAKERS = [glazed]

            @pytest.mark.parametrize("n", [1, 2])
            def test_fixture(warm, n): assert warm.hot
            def test_by_string(request): request.getfixturevalue("warm")
            def test_sets_up_shared(shared): time.sleep(0.01)  # beside shared
            def test_needs_shared(shared): assert shared
            def test_helper(): assert made().hot
            def test_indirect(): assert glazed().hot
            @pytest.mark.parametrize("make", MAKERS)
            def test_parameter(make): assert make().hot

            class Kilns(Base):
                def test_hot(self):
                    with self.subTest():
                        self.assertTrue(self.kiln.hot)
        """,
        "tests/test_heir.py": "from shop import Mixin\nclass TestHeir(Mixin): pass",
        "tests/test_other.py": "raise SystemExit('must not be imported')",
    }
    write(project, files)
    _, sleeps = prove(project)
    assert verdicts(sleeps) == {
        **dict.fromkeys(["fixture", "session", "helper", "set-up"], NEEDED),
        **dict.fromkeys(["autouse", "inherited", "beside shared"], SPARE),
    }
    assert len(sleeps["helper"]["tests"]) == 3
    assert (len(sleeps["fixture"]["tests"]), sleeps["fixture"]["seconds"]) == (3, 0.03)
    assert (len(sleeps["session"]["tests"]), sleeps["session"]["seconds"]) == (2, 0.01)


def test_any_spelling_is_varied(project):
    files = {
        "pyproject.toml": """
            [tool.reactlint]
            sleep-functions = ["*.rest"]
            [tool.pytest.ini_options]
            addopts = "-p anyio.pytest_plugin -p pytest_asyncio.plugin --import-mode=importlib --assert=plain"
        """,
        "test_spellings.py": """
            import asyncio, anyio, trio.testing
            from time import sleep as doze

            def settle():
                time.sleep(0.01)

            def rest(reason):
                assert reason
                getattr(time, "sleep")(0.01)

            async def pause():
                await anyio.sleep(0.01)

            def test_blocking():
                kiln = Kiln(); é = doze(0.01)  # alias
                assert kiln.hot
                kiln = Kiln()
                settle()  # helper
                assert kiln.hot
                kiln = Kiln()
                rest("why")  # setting
                assert kiln.hot

            @pytest.mark.asyncio
            async def test_asyncio():
                start = time.monotonic()
                await asyncio.sleep(delay=0.2)  # asyncio
                assert time.monotonic() - start > 0.19

            @pytest.mark.anyio
            async def test_both_loops():
                await pause()  # awaited helper
                await anyio.sleep(0.01)  # anyio
        """,
    }
    write(project, files)
    assert verdicts(prove(project)[1]) == {
        "alias": NEEDED, "helper": NEEDED, "setting": NEEDED, "asyncio": NEEDED,
        "awaited helper": SPARE, "anyio": SPARE,
    }  # fmt: skip


def test_a_removed_sleep_does_not_even_yield_to_the_loop(project):
    source = """
        import asyncio

        async def settle():
            await asyncio.sleep(0.01)

        def noted(seen):
            asyncio.get_event_loop().call_soon(seen.append, 1)
            return seen

        @pytest.mark.asyncio
        async def test_direct():
            seen = noted([])
            await asyncio.sleep(0.01)  # direct
            assert seen

        @pytest.mark.asyncio
        async def test_through_a_helper():
            seen = noted([])
            await settle()  # helper
            assert seen

        def test_through_the_loop():
            loop, seen = asyncio.new_event_loop(), []
            loop.call_soon(seen.append, 1)
            loop.run_until_complete(asyncio.sleep(0.01))  # runner
            loop.close()
            assert seen

        @pytest.mark.asyncio
        async def test_dead_time():
            (await asyncio.sleep(0.01))  # spare
    """
    write(project, {"test_a.py": source})
    _, sleeps = prove(project, "--", "-p", "pytest_asyncio.plugin")
    assert verdicts(sleeps) == {
        "direct": NEEDED,
        "helper": NEEDED,
        "runner": NEEDED,
        "spare": SPARE,
    }
