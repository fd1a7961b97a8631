"""Lint files in several processes, so that a worker's death costs one file."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from reactlint.base.findings import FileResult
from reactlint.base.inputs import Dependency
from reactlint.base.numbering import Numbering
from reactlint.base.tuning import relax_garbage_collector
from reactlint.engine.linter import Engine
from reactlint.run.cache import Cache

_FILES_QUEUED_PER_WORKER = 2


class _Worker(NamedTuple):
    process: BaseProcess
    paths: deque[str]
    """The files that it has been sent and has not answered. It is working on the first."""
    dependencies: Numbering[Dependency]
    """The dependencies that it has sent. Its results share most, so each is sent only once."""


def lint_in_workers(paths: list[str], engine: Engine, jobs: int) -> Iterator[FileResult]:
    """Yield each file's result, in any order.

    The standard pools are not used, as they cannot say which task a dead worker held, and they
    give up all the other tasks.
    """
    if _start_method() == "fork":
        engine.read_imports_of(paths[0])
    waiting = deque(paths)
    workers: dict[Any, _Worker] = {}
    try:
        while waiting or any(worker.paths for worker in workers.values()):
            while waiting and len(workers) < jobs:
                pipe, process = _start(engine, list(workers))
                workers[pipe] = _Worker(process, deque(), Numbering())
            for queued in range(_FILES_QUEUED_PER_WORKER):
                for pipe, worker in workers.items():
                    if waiting and len(worker.paths) <= queued:
                        worker.paths.append(waiting.popleft())
                        with suppress(OSError):  # Its death shows when we read.
                            pipe.send(worker.paths[-1])
            ready: list[Any] = wait(list(workers))
            for pipe in ready:
                try:
                    result = _receive(pipe, workers[pipe].dependencies)
                    workers[pipe].paths.popleft()
                    yield result
                except (EOFError, OSError):
                    process, held, _ = workers.pop(pipe)
                    pipe.close()
                    process.join()
                    if held:
                        cause = (
                            f"the worker that was linting it died (exit code {process.exitcode})"
                        )
                        yield FileResult(held.popleft(), errors=(cause,))
                    waiting.extendleft(held)
    finally:
        for pipe, worker in workers.items():
            worker.process.terminate()
            pipe.close()
        for worker in workers.values():
            worker.process.join()


def _send(pipe: Connection, result: FileResult, sent: Numbering[Dependency]) -> None:
    count = len(sent.items)
    bits = None if result.dependencies is None else sent.pack(result.dependencies)
    pipe.send((result._replace(dependencies=None), sent.items[count:], bits))


def _receive(pipe: Connection, received: Numbering[Dependency]) -> FileResult:
    message: tuple[FileResult, list[Dependency], int | None] = pipe.recv()
    result, new, bits = message
    for dependency in new:
        received.number_of(dependency)
    return result if bits is None else result._replace(dependencies=tuple(received.unpack(bits)))


def _start_method() -> str:
    """Return how to start a worker. A forked one has libcst, the rules and the engine already."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    return multiprocessing.get_start_method(allow_none=True) or ("fork" if can_fork else "spawn")


def _start(engine: Engine, others: list[Connection]) -> tuple[Any, BaseProcess]:
    method = _start_method()
    context: Any = multiprocessing.get_context(method)
    ours, theirs = context.Pipe()
    inherited = [ours, *others] if method == "fork" else []
    process = context.Process(target=_serve, args=(theirs, engine, inherited), daemon=True)
    with _interrupts_held():
        gc.freeze()  # Or the worker's first collection would copy every page that it shares.
        try:
            process.start()
        finally:
            gc.unfreeze()
    theirs.close()
    return ours, process


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Block Ctrl-C. A new worker inherits that, so it cannot be interrupted as it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, engine: Engine, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for other in inherited:
        other.close()  # So that the parent's death ends every worker's input.
    relax_garbage_collector()
    try:
        cache, sent = Cache(engine.options), Numbering[Dependency]()
        while True:
            _send(pipe, cache.lint(engine, pipe.recv()), sent)
    except (EOFError, OSError):
        os._exit(0)
