from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Effect,
    Fault,
    Site,
    Statement,
    argument,
    arguments,
    called_name,
    calls_in,
    constant,
    effects,
    flow,
    last_name,
    receiver,
    rule,
    screens,
    spawn_at,
    words,
)

_EXISTS = ("exists", "is_file", "isfile")
_READS = ("read_text", "read_bytes", "open")
_LOOKS_INSIDE = ("stat", "getsize", "read_text", "read_bytes")
_WRITES = ("write_text", "write_bytes", "open")


@rule("RL405", "warning", on=cst.Call, screen=screens.SPAWNS.only_if(words(*_WRITES).pick))
def partial_marker_file(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a file that a test polls for and reads, while background code writes it in place.

    ## Why is this bad?
    The file exists before its content does, so the test can read it empty or half written.

    ## Example
    ```python
    def test_port_is_announced(tmp_path):
        marker = tmp_path / "port"

        def announce():
            marker.write_text("8125")

        threading.Thread(target=announce).start()
        while not marker.exists():
            time.sleep(0.01)
        assert marker.read_text() == "8125"
    ```

    ## Use instead
    ```python
    def test_port_is_announced(tmp_path):
        marker = tmp_path / "port"

        def announce():
            draft = tmp_path / "port.tmp"
            draft.write_text("8125")
            os.replace(draft, marker)

        threading.Thread(target=announce).start()
        while not marker.exists():
            time.sleep(0.01)
        assert marker.read_text() == "8125"
    ```

    ## What is not reported
    - A file that is written under another name and then moved with `os.replace`.
    - A file whose content the test never reads.
    - A poll for the content itself, such as `while not marker.read_text()`.
    - A read after a wait for the writer, such as `thread.join()`.
    """
    spawn = spawn_at(call)
    writer = spawn.function if spawn and spawn.is_parallel else None
    if spawn is None or writer is None or writer.module is not call.module:
        return
    statements = (statement for word in _WRITES for statement in writer.mentioning(word))
    calls = dict.fromkeys(inner for statement in statements for inner in calls_in(statement))
    for write in filter(_writes_in_place, calls):
        written = _file_of(write)
        if written is None:
            continue
        # The writer is given the path as an argument, or shares the test's variable.
        marker = _unwrapped(spawn.arguments.get(written.path, call.at(written.node)))
        if related := _poll_and_read(marker, call.statement):
            yield Fault(
                write,
                "the test reads this file as soon as it exists, when it may still be empty",
                "write it under another name, then `os.replace` it",
                related=related,
            )


def _poll_and_read(marker: Site[Any], start: Statement) -> dict[Site[Any], str]:
    """Return the poll for a file's existence and the read that follows it, with their labels."""
    poll = None
    for action in effects.actions_after(start):
        site = action.site
        if action.effect is Effect.WAIT or site.statement.keyword == "while":
            parts = (
                Site.of(step, site.frame) for step in (site.statement, *site.statement.inside())
            )
            calls = [call for part in parts for call in part.find(cst.Call)]
            looks_inside = any(_uses(call, _LOOKS_INSIDE, marker) for call in calls)
            found = next((call for call in calls if _uses(call, _EXISTS, marker)), None)
            is_joined = type(site.node) is cst.Call and last_name(site.node) in ("join", "result")
            if looks_inside or is_joined or (poll and not found):
                break
            poll = found
        elif poll and _uses(site, _READS, marker):
            return {poll: "polled here", site: "read here"}
    return {}


def _uses(call: Site[Any], functions: tuple[str, ...], marker: Site[Any]) -> bool:
    """Return True for a call of one of the functions on the marker file."""
    is_wanted = type(call.node) is cst.Call and last_name(call.node) in functions
    file = _file_of(call) if is_wanted else None
    # Two calls such as `mktemp()` look alike, but give different files.
    return file == marker or bool(file and file.shape == marker.shape and not file.find(cst.Call))


def _file_of(call: Site[cst.Call]) -> Site[Any] | None:
    is_function = called_name(call).startswith(("os.", "builtins."))
    path = argument(call, 0) if is_function else receiver(call)
    return _unwrapped(path) if path else None


def _unwrapped(path: Site[Any]) -> Site[Any]:
    """Return the expression that a path came from, without `str()` and the like."""
    source = flow.source_of(path)
    is_wrapped = type(source.node) is cst.Call and last_name(source.node) in (
        "str",
        "Path",
        "fspath",
    )
    return _unwrapped(arguments(source)[0]) if is_wrapped and len(source.node.args) == 1 else source


def _writes_in_place(call: Site[cst.Call]) -> bool:
    if last_name(call.node) == "open":
        mode = constant(argument(call, 0 if receiver(call) else 1, "mode"))
        return isinstance(mode, str) and not {"w", "x", "a"}.isdisjoint(mode)
    return last_name(call.node) in _WRITES
