import asyncio
import json
import subprocess
from unittest.mock import AsyncMock, MagicMock, Mock

import pytest


def explode():
    raise KeyError("salt")


def parsed(text):
    assert text.startswith("{")
    return json.loads(text)


def test_an_exception_is_at_hand(pantry):
    try:
        explode()
    except KeyError as error:
        assert pantry.describe(error) == "salt"


def test_a_literal_always_raises(pantry):
    try:
        1 / 0
    except ZeroDivisionError as error:
        assert pantry.describe(error) == "zero"


def test_placeholder_assertion_in_a_handler_is_left_alone(pantry):
    try:
        pantry.take("salt")
    except KeyError:
        assert True


def test_one_error_is_ruled_out(pantry):
    try:
        pantry.take("salt")
    except Exception as error:
        message = str(error).lower()
        assert "internal" not in message
        assert not isinstance(error, TypeError)


def test_a_flag_of_the_expected_error(pantry):
    try:
        pantry.take("salt")
    except KeyError as error:  # expect: swallowed-exception
        assert not error.can_retry


def test_another_handler_rules_one_out(pantry):
    try:
        pantry.take("salt")
    except TypeError:
        pytest.fail("the name was refused")
    except Exception:
        pass


def test_asserting_handler_inside_raises_is_left_alone(pantry):
    with pytest.raises(OSError):
        try:
            pantry.take("salt")
        except KeyError as error:
            assert error.args == ("salt",)


def test_handler_around_raises_is_left_alone(pantry):
    try:
        with pytest.raises(KeyError):
            pantry.take("salt")
    except Exception:
        pass


def dial(line):
    try:
        line.connect()
    except OSError as error:
        assert error.errno == 115
    line.run()


def test_the_handler_gives_a_result(pantry):
    def attempt():
        try:
            pantry.take("salt")
        except KeyError as error:
            assert error.args == ("salt",)
            return 1
        return 0

    assert attempt() == 1


def test_a_helper_filters_the_inputs(texts):
    for text in texts:
        try:
            value = parsed(text)
        except AssertionError:
            continue
        assert not value.errors


def test_assertion_used_to_collect_matches_is_left_alone(pantry):
    found = []
    for jar in pantry.jars:
        try:
            assert jar.label == "salt"
        except AssertionError:
            continue
        found.append(jar)
    assert len(found) == 1


def test_the_failure_is_stored(pantry, report):
    try:
        report.ok = pantry.audit()
    except Exception:
        report.ok = False


def test_a_code_is_stored(pantry):
    try:
        code = pantry.audit()
    except Exception:
        code = 2
    pantry.leave(code)


async def test_it_runs_for_a_moment(pantry):
    try:
        await asyncio.wait_for(pantry.watch(), 0.1)
    except TimeoutError:
        pass


async def test_timeout_around_a_denial_is_left_alone(pantry):
    try:
        assert not await asyncio.wait_for(pantry.delivery(), 2)
    except TimeoutError:
        pass


def test_a_tool_is_missing():
    try:
        subprocess.run(["sieve"], check=True)
    except Exception:
        pytest.skip("no sieve")


async def test_a_service_is_missing(depot):
    try:
        link = await depot.open()
    except Exception:
        pytest.skip("no depot")
    await link.order("salt")


def test_finally_has_nothing_to_discard(pantry):
    try:
        pantry.audit()
    except Exception as error:
        pantry.note(error)
    finally:
        return


async def test_mocked_exit_methods_hide_failed_assertions():
    pool = MagicMock()
    pool.acquire.return_value.__aexit__ = AsyncMock()
    async with pool.acquire() as link:  # expect: swallowed-exception
        assert link.is_open
    lock = MagicMock(__enter__=Mock(), __exit__=Mock())
    with lock:  # expect: swallowed-exception
        assert link.is_open
    door = MagicMock()
    door.__aexit__ = AsyncMock(return_value=True)
    async with door:  # expect: swallowed-exception
        assert link.is_open


async def test_exits_that_let_a_failure_through(link):
    first, second, third, plain = MagicMock(), MagicMock(), MagicMock(), AsyncMock()
    first.__aexit__ = AsyncMock(return_value=None)
    second.__aexit__ = AsyncMock()
    second.__aexit__.return_value = False
    async with first, second, plain:
        assert link.is_open
    third.__aexit__ = AsyncMock()
    async with third:
        await link.send()
    assert link.sent


def run_by_hand():
    try:
        test_a_tool_is_missing()
        test_one_error_is_ruled_out(None)
    except Exception as error:
        print(error)


def main():
    try:
        assert parsed("{}") == {}
    except Exception as error:
        print(error)


if __name__ == "__main__":
    main()


def test_asserting_handler_of_an_optional_import_is_left_alone(pantry):
    try:
        pantry.load_scales()
    except ImportError as error:
        assert error.name == "scales"


def test_asserting_handler_around_tidying_is_left_alone(pantry):
    try:
        pantry.close()
    except OSError as error:
        assert error.errno == 9


def test_only_the_handler_asserts_and_success_returns(pantry):
    try:
        pantry.take("salt")
        return
    except KeyError as error:  # expect: swallowed-exception
        assert error.args == ("salt",)


def test_the_handler_leaves_a_note(pantry):
    refused = False
    try:
        pantry.take("salt")
    except KeyError as error:
        assert error.args == ("salt",)
        refused = True
    assert refused


def test_a_ping_is_a_probe(pantry):
    try:
        pantry.ping()
    except Exception:
        pytest.skip("no pantry")


def first_match(jars):
    for jar in jars:
        try:
            assert jar.label == "salt"
            return jar
        except AssertionError:
            continue


def is_stocked(pantry):
    try:
        assert pantry.jars
    except AssertionError:
        return False
    return True


def test_a_plain_with_calls_no_async_exit(link):
    door = MagicMock()
    door.__aexit__ = AsyncMock()
    with door:
        assert link.is_open
