"""The `vendor` command: copy `reactlint.testing` into a project."""

import hashlib
import keyword
import os
import sys
from pathlib import Path

import click

import reactlint
from reactlint.base.errors import ReactlintError
from reactlint.base.files import write_atomically
from reactlint.config.layout import Layout, Layouts
from reactlint.config.settings import Options
from reactlint.reports.text import counted, printable

_STAMP = b"# Copied by `reactlint vendor`; run it again to update. Checksum: "
# No source can meet every project's style, and a reformatted copy would count as edited. So the
# copy tells these tools to skip it. ruff obeys flake8's comments too, but its rule PGH004 forbids
# the first of them, which is why the second is needed.
_SKIP_DIRECTIVES = b"""\
# flake8: noqa
# flake8: noqa: PGH004
# isort: skip_file
# mypy: ignore-errors
# pylint: skip-file
# fmt: off
"""


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace copied files even if they were edited.")
def vendor(folder: Path, force: bool) -> int:
    """Copy the wait helpers into a project.

    This copies reactlint.testing into FOLDER, or updates the copy there.
    """
    package = _package_name(Path(os.path.abspath(folder)))
    originals = sorted(Path(reactlint.__file__).with_name("testing").glob("*.py"))
    try:
        wanted = {
            folder / path.name: _stamped(path.name, _SKIP_DIRECTIVES + path.read_bytes())
            for path in originals
        }
        copies = _copies_in(folder)
        edited = {path for path, data in copies.items() if _is_edited(path.name, data)}
        _refuse_to_lose_files(folder, set(wanted), set(copies), set() if force else edited)
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in wanted.items():
            if copies.get(path) != data:
                write_atomically(str(path), data)
        for path in copies.keys() - wanted.keys() - edited:
            path.unlink()
    except OSError as error:
        raise ReactlintError(f"cannot copy to {folder}: {error.strerror}") from error
    summary = f"{folder} holds reactlint.testing ({counted(len(wanted), 'file')}, for Python 3.9+)."
    if Layouts(Options()).of_folder(os.path.abspath(folder)).settings.wait_helpers == package:
        print(printable(summary), file=sys.stderr)
        return 0
    print(printable(summary), "Add this under [tool.reactlint]:", file=sys.stderr, flush=True)
    print(f'wait-helpers = "{package}"')
    return 0


def _package_name(folder: Path) -> str:
    """Return the name under which tests can import the folder."""
    layout = Layouts(Options(isolated=True)).of_folder(str(folder))
    parts = folder.relative_to(layout.root).parts or (folder.name,)
    if parts[0] == "src" and len(parts) > 1:
        parts = parts[1:]
    elif len(parts) > 1 and _is_import_root(folder.parent, layout):
        parts = parts[-1:]
    for part in parts:
        if not part.isidentifier() or keyword.iskeyword(part):
            raise ReactlintError(f"`{part}` cannot be imported; choose a folder like tests/waits")
    return ".".join(parts)


def _is_import_root(parent: Path, layout: Layout) -> bool:
    """Return True if pytest puts this folder of tests on `sys.path`, and not the project's root."""
    has_tests = (parent / "conftest.py").exists() or any(parent.glob("test_*.py"))
    is_root_on_path = layout.pytest.pythonpath or Path(layout.root, "conftest.py").exists()
    return has_tests and not (parent / "__init__.py").exists() and not is_root_on_path


def _stamped(name: str, source: bytes) -> bytes:
    """Return the source below a line with its checksum.

    The checksum covers the name, so a file that was duplicated under another name is the user's.
    """
    source = source.replace(b"\r\n", b"\n")
    checksum = hashlib.sha256(os.fsencode(name) + source).hexdigest()[:12]
    return _STAMP + checksum.encode() + b"\n" + source


def _is_edited(name: str, data: bytes) -> bool:
    return data != _stamped(name, data.partition(b"\n")[2])


def _copies_in(folder: Path) -> dict[Path, bytes]:
    """Return the contents of the folder's copied files, with Unix line endings."""
    files = (path for path in folder.glob("*.py") if path.is_file() and not path.is_symlink())
    contents = {path: path.read_bytes().replace(b"\r\n", b"\n") for path in files}
    # The stamp may be on any line, because a tool may have put a licence notice above it.
    return {path: data for path, data in contents.items() if b"\n" + _STAMP in b"\n" + data}


def _refuse_to_lose_files(
    folder: Path, wanted: set[Path], copies: set[Path], edited: set[Path]
) -> None:
    present = set(folder.iterdir()) if folder.is_dir() else set()
    own = {path for path in present - copies if not path.name.startswith((".", "__pycache__"))}
    if own and not copies:
        raise ReactlintError(
            f"{folder} already contains other files; name a new folder, like tests/waits"
        )
    if os.path.lexists(module := f"{os.path.abspath(folder)}.py"):
        raise ReactlintError(f"a package at {folder} would hide {module}; choose another name")
    if clashes := own & wanted:
        raise ReactlintError(
            f"{min(clashes)} was not written by `reactlint vendor`; move it, and run this again"
        )
    if changed := edited & wanted:
        raise ReactlintError(f"{min(changed)} was edited since it was copied; --force replaces it")
