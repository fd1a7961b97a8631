"""Settings for a process that is reactlint's own. The Python API leaves its host alone."""

import gc


def relax_garbage_collector() -> None:
    """Nearly everything that a run allocates stays in use, so frequent passes find nothing."""
    gc.set_threshold(400_000, 3, 3)
