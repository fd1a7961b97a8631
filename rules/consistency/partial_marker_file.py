from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    Statement,
    argument,
    called_name,
    calls_in,
    constant,
    flow,
    in_poll,
    last_name,
    receiver,
    rule,
    spawns_in,
    words,
)

_EXISTS = ("exists", "is_file", "isfile")
_READS = ("read_text", "read_bytes", "open")
_LOOKS_INSIDE = ("st_size", "getsize", "read_text", "read_bytes")


def _may_be_polled(statement: Statement) -> bool:
    return "lambda" in statement.code or in_poll(statement)


@rule("RL405", "warning", on=cst.Call, screen=words(*_EXISTS).where(_may_be_polled))
def partial_marker_file(call: Site[cst.Call]) -> Iterator[Fault]:
    """A file that background code writes in place, while the test polls for it and then reads it.

    The file exists before its content does, so the test can read it empty or half written.

    ## Flagged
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

    ## Instead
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

    ## Left alone
    Writing under another name and renaming, content that is never read or is itself polled for,
    and a writer that has been waited for.
    """
    statement = call.statement
    marker = _path_of(call) if last_name(call.node) in _EXISTS and in_poll(call) else None
    if marker is None:
        return
    is_whole_poll = statement.keyword == "while" or call.in_lambda
    loop = statement if is_whole_poll else flow.enclosing_loop(statement) or statement
    if any(_names(line, _LOOKS_INSIDE) for line in (loop, *loop.inside())):
        return
    ahead = takewhile(lambda line: not _names(line, ("join", "result", "wait")), flow.after(loop))
    reads = (it for line in ahead for it in calls_in(line) if last_name(it.node) in _READS)
    read = next((it for it in reads if _is_same(_path_of(it), marker)), None)
    for spawn in spawns_in(call.scope) if read and not in_poll(read) else ():
        writer = spawn.function
        if writer is None or not spawn.is_parallel or spawn.call.statement.index > loop.index:
            continue
        for write in (it for line in writer.statements for it in calls_in(line) if _writes(it)):
            path = _path_of(write)
            if path and _is_same(_unwrapped(spawn.arguments.get(path.path, path)), marker):
                yield Fault(
                    write,
                    "the test reads this file once it exists, which is before it is written",
                    "write it under another name, then `os.replace` it",
                    related={call: "polled here", read: "read here"},
                )


def _names(line: Statement, attributes: tuple[str, ...]) -> bool:
    return any(last_name(it.node) in attributes for it in Site.of(line).find(cst.Attribute))


def _is_same(path: Site[Any] | None, marker: Site[Any]) -> bool:
    return path is not None and path.shape == marker.shape


def _unwrapped(site: Site[Any]) -> Site[Any]:
    while (
        type(site.node) is cst.Call
        and last_name(site.node) in ("str", "Path", "fspath")
        and site.node.args
    ):
        site = site.at(site.node.args[0].value)
    return site


def _path_of(call: Site[cst.Call]) -> Site[Any] | None:
    is_function = called_name(call).startswith(("os.", "builtins."))
    path = argument(call, 0) if is_function else receiver(call)
    return _unwrapped(path) if path else None


def _writes(call: Site[cst.Call]) -> bool:
    if last_name(call.node) == "open":
        mode = constant(argument(call, 0 if receiver(call) else 1, "mode"))
        return isinstance(mode, str) and not {"w", "x", "a"}.isdisjoint(mode)
    return last_name(call.node) in ("write_text", "write_bytes")
