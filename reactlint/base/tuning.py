"""Tunes a process that reactlint owns. The Python API never changes its host process."""

import gc


def relax_garbage_collector() -> None:
    """Turn off automatic garbage collection.

    Nearly everything that a run allocates stays in use, so a collection frees little. The engine
    collects by itself after it has dropped enough modules.
    """
    gc.disable()
