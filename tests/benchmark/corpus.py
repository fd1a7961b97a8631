"""Real projects to measure on: the Python files of pinned source distributions."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

DEFAULT_FOLDER = Path.home() / ".cache" / "reactlint-corpus"
KEPT = (".py", ".pyi", ".toml", ".cfg", ".ini")


def fetch(folder):
    for pin in (Path(__file__).parent / "corpus.txt").read_text().split():
        if (folder / pin.replace("==", "-")).is_dir():
            continue
        with tempfile.TemporaryDirectory() as scratch:
            download = ["unearth", "--no-binary", "--download", scratch, pin]
            subprocess.run(download, check=True, stdout=subprocess.DEVNULL)
            with tarfile.open(next(Path(scratch).iterdir())) as archive:
                wanted = [it for it in archive if it.isfile() and it.name.endswith(KEPT)]
                archive.extractall(folder, wanted, filter="data")
    return folder
