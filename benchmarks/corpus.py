"""Real projects to measure on: the Python files and settings of pinned releases.

A pin is `name==version` for a source distribution, or `owner/name@commit` for a GitHub repository.
"""

import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

HOME = Path(os.environ.get("REACTLINT_CORPUS", Path.home() / ".cache" / "reactlint-corpus"))
PINS = Path(__file__).parent / "corpus.txt"
KEPT = (".py", ".pyi", ".toml", ".cfg", ".ini")


def add_environment_option(parser):
    parser.add_argument(
        "--environment",
        type=lambda given: Path(given).absolute(),
        metavar="FOLDER",
        help="read each project's packages from FOLDER/PROJECT, and skip those that have none",
    )


def fetch(lists=None, names=(), environments=None):
    """Return the folder of each pinned project, or of those that start with one of `names`."""
    pins = [pin for file in lists or [PINS] for pin in file.read_text().split()]
    folders = {pin: HOME / folder_name(pin) for pin in pins}
    wanted = {
        pin: folder for pin, folder in folders.items() if folder.name.startswith(tuple(names) or "")
    }
    if environments:
        wanted = {
            pin: folder for pin, folder in wanted.items() if (environments / folder.name).is_dir()
        }
        if not wanted:
            raise SystemExit(f"{environments} has no environment that is named as a project is")
    for pin, folder in wanted.items():
        if not folder.is_dir():
            _download(pin, folder)
    return list(wanted.values())


def folder_name(pin):
    repository, _, commit = pin.partition("@")
    return f"{Path(repository).name}-{commit[:9]}" if commit else pin.replace("==", "-")


def _download(pin, folder):
    HOME.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HOME) as name:
        scratch = Path(name)
        archive = _from_github(pin, scratch) if "@" in pin else _from_the_index(pin, scratch)
        with tarfile.open(archive) as files:
            wanted = [member for member in files if member.isfile() and member.name.endswith(KEPT)]
            files.extractall(scratch / "unpacked", wanted, filter="data")
        [top] = (scratch / "unpacked").iterdir()
        top.rename(folder)


def _from_the_index(pin, scratch):
    download = ["unearth", "--no-binary", "--download", scratch, pin]
    subprocess.run(download, check=True, stdout=subprocess.DEVNULL)
    return next(scratch.iterdir())


def _from_github(pin, scratch):
    repository, _, commit = pin.partition("@")
    for step in (
        ["init", "--quiet"],
        ["fetch", "--quiet", "--depth=1", f"https://github.com/{repository}", commit],
        ["archive", "--prefix=top/", "--output=files.tar", commit],
    ):
        subprocess.run(["git", *step], cwd=scratch, check=True)
    return scratch / "files.tar"
