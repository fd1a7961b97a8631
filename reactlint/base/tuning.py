"""Settings for a process that is reactlint's own. The Python API leaves its host alone."""

import gc


def relax_garbage_collector() -> None:
    """Nearly everything that a run allocates stays in use, so passes over it find little.

    The engine collects when it has dropped enough of what it read.
    """
    gc.disable()
