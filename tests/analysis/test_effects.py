import pytest

from reactlint.api import effects

SOURCE = """
import asyncio, dataclasses, logging, queue, subprocess, threading, time
from reactlint.testing import until

@dataclasses.dataclass
class Pot:
    size: int

def glowing(kiln):
    while not kiln.hot:
        time.sleep(0.01)

def load_and_check(kiln):
    kiln.load()
    assert kiln.pots

async def test_a(kiln):
    thread, jobs, seen = threading.Thread(target=kiln.run), queue.Queue(), []
    task = asyncio.create_task(kiln.fire())
    {}  # here
"""
EFFECTS = {
    "thread.start()": "start",
    "thread.join()": "wait",
    "kiln.worker.join(5)": "wait",
    "text = ', '.join(seen)": "read",
    "jobs.get(True, 5)": "wait",
    "jobs.get(False)": "act",
    "jobs.get_nowait()": "act",
    "await task": "wait",
    "task.cancel()": "stop",
    "asyncio.create_task(kiln.wait_hot())": "start",
    "await asyncio.wait_for(task, 5)": "wait",
    "await asyncio.wait_for(kiln.load(), 5)": "act",
    "await asyncio.gather(kiln.load(), kiln.glaze())": "act act",
    "await asyncio.gather(*seen)": "wait",
    "await until(lambda: kiln.hot)": "wait check",
    "subprocess.run(['ls'], timeout=5)": "act",
    "await asyncio.sleep(1)": "sleep",
    "kiln.stop_server()": "stop",
    "worker = kiln.get_task()": "read",
    "await kiln.poll_once()": "act",
    "seen.append(Pot(3))": "read record",
    "kiln.heat = 3": "record",
    "logging.info('%s', len(seen))": "read log",
    "assert thread.is_alive()": "read check",
    "kiln.bell.assert_called_once()": "check",
    "glowing(kiln)": "wait",
    "load_and_check(kiln)": "act check",
}


@pytest.mark.parametrize(("statement", "expected"), EFFECTS.items(), ids=EFFECTS)
def test_what_a_statement_does(marked, statement, expected):
    actions = effects.actions_in(marked(SOURCE.format(statement)))
    assert " ".join(action.effect.name.lower() for action in actions) == expected


@pytest.mark.parametrize(
    ("statement", "is_pure"),
    [("assert len(seen) == 1", True), ("assert kiln.get_pot()", False), ("jobs.get()", False)],
)
def test_a_guess_from_a_name_does_not_rule_out_side_effects(marked, statement, is_pure):
    assert effects.has_no_side_effects(marked(SOURCE.format(statement))) is is_pure


def test_a_finished_poll_is_one_wait_and_a_task_group_waits_on_exit(marked):
    statement = marked("""
        import asyncio
        async def test_a(kiln):
            async with asyncio.TaskGroup() as group:
                group.create_task(kiln.fire())
            kiln.open()
            while not await kiln.probe():
                await asyncio.sleep(0.01)
            pass  # here
    """)
    latest_first = [action.effect.name for action in effects.actions_before(statement)]
    assert latest_first[:4] == ["WAIT", "ACT", "WAIT", "START"]
