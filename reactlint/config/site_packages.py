"""Find an environment's packages from its `pyvenv.cfg`, `.pth` files and import hooks."""

import ast
import configparser
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from glob import glob

from reactlint.base.entry_points import declarations_of
from reactlint.base.files import UnreadableSource, read_bytes, stem_of
from reactlint.config.settings import Names

_PLACES = (
    "lib/{}/site-packages", "lib64/{}/site-packages", "Lib/site-packages",
    "local/lib/{}/dist-packages", "lib/python3/dist-packages",
)  # fmt: skip
_EDITABLE = "__editable__"
_PLUGIN_GROUP = "pytest11"


def _venv_config(prefix: str) -> dict[str, str]:
    lines = (line.partition("=") for line in lines_of(os.path.join(prefix, "pyvenv.cfg")))
    return {key.strip(): value.strip() for key, _, value in lines}


def extended_by(prefix: str) -> str:
    """Return the environment beneath a temporary overlay of `uv run --with`, or ""."""
    return _venv_config(prefix).get("extends-environment", "")


def folders_of(prefix: str) -> Names:
    """Return the environment's `site-packages`, including those that it adds or inherits."""
    config = _venv_config(prefix)
    version = ".".join(config.get("version", config.get("version_info", "")).split(".")[:2])
    own = _site_folders(prefix, version)
    folders = [added for folder in own for added in _added_site_folders(folder)]
    if beneath := extended_by(prefix):
        # The overlay's own folder holds no package, and its name changes with every run.
        return _distinct([*folders, *_site_folders(beneath, version)])
    folders = own + folders
    if own and config.get("include-system-site-packages") == "true" and "home" in config:
        for base in (config["home"], os.path.dirname(config["home"])):
            folders += _site_folders(base, version)
    return _distinct(folders)


def _distinct(folders: list[str]) -> Names:
    """Return the folders in order, without those that are links to an earlier one."""
    first_spellings: dict[str, str] = {}
    for folder in folders:
        first_spellings.setdefault(os.path.realpath(folder), folder)
    return tuple(first_spellings.values())


def _added_site_folders(folder: str) -> Iterator[str]:
    """Yield the literal paths that the folder's `.pth` files give to `site.addsitedir`."""
    for line in _pth_lines(folder):
        for node in _nodes_of(line) if "addsitedir" in line else ():
            match node:
                case ast.Call(
                    ast.Attribute(attr="addsitedir"),
                    [ast.Constant(path) | ast.Call(args=[ast.Constant(path)]), *_],
                ) if isinstance(path, str | bytes) and os.path.isdir(path):
                    yield os.path.abspath(os.fsdecode(path))


def _site_folders(prefix: str, version: str) -> list[str]:
    """Return the `site-packages` folders under a prefix.

    If the version is unknown, the newest is taken, because an upgrade can leave older ones behind.
    """
    found = []
    for place in _PLACES:
        names = glob(place.format(f"py*{version}*"), root_dir=prefix)
        found += sorted(names, key=lambda name: (len(name), name), reverse=True)[:1]
    return [os.path.normpath(os.path.join(prefix, name)) for name in found]


def editable_installs(folders: Names) -> tuple[list[str], list[tuple[str, str]]]:
    """Return the folders that `.pth` files add, and each mapped module's name and stem.

    A namespace package can be mapped several times, once by each distribution.
    """
    paths: list[str] = []
    modules: list[tuple[str, str]] = []
    for folder in folders:
        for finder in sorted(glob("_*editable*.py", root_dir=folder)):
            modules += _mapped_by(os.path.join(folder, finder))
        for line in _pth_lines(folder):
            path = os.path.normpath(os.path.join(folder, line.rstrip()))
            if path != folder and not line.startswith("#") and os.path.isdir(path):
                paths.append(path)
                if os.path.basename(path).startswith(_EDITABLE):
                    modules += _linked_from(path)
    return paths, modules


def _mapped_by(finder: str) -> Iterator[tuple[str, str]]:
    """Yield the modules of setuptools' import hook, or of the one that Hatch and PDM write."""
    for node in _nodes_of("\n".join(lines_of(finder))):
        match node:
            case ast.Assign([ast.Name("MAPPING")], ast.Dict(names, stems)) | ast.AnnAssign(
                ast.Name("MAPPING"), _, ast.Dict(names, stems)
            ):
                for name, stem in zip(names, stems, strict=True):
                    if isinstance(name, ast.Constant) and isinstance(stem, ast.Constant):
                        yield str(name.value), str(stem.value)
            case ast.Call(
                ast.Attribute(attr="map_module"), [ast.Constant(module), ast.Constant(file)]
            ):
                yield str(module), stem_of(str(file))


def _linked_from(tree: str) -> Iterator[tuple[str, str]]:
    """Yield the name and stem of each module in the tree of links of setuptools' strict mode."""
    for name in sorted([*glob("*.py", root_dir=tree), *glob("*/__init__.py", root_dir=tree)]):
        real = os.path.realpath(os.path.join(tree, name))
        package = os.path.dirname(name)
        yield (package, os.path.dirname(real)) if package else (name[:-3], real[:-3])


def pytest_plugins(folders: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the name and the module of each pytest plugin installed in these folders."""
    declared = (pair for folder in folders for pair in declarations_of(_PLUGIN_GROUP, folder))
    for _, text in declared:
        points = configparser.RawConfigParser(delimiters="=", strict=False)
        with suppress(configparser.Error):
            points.read_string(text)
            for name, target in points.items(_PLUGIN_GROUP):
                yield name, target.partition(":")[0].partition("[")[0].strip()


def _nodes_of(source: str) -> Iterable[ast.AST]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):
        return ()


def _pth_lines(folder: str) -> Iterator[str]:
    for name in sorted(glob("*.pth", root_dir=folder)):
        yield from lines_of(os.path.join(folder, name))


def lines_of(path: str) -> list[str]:
    """Return the lines of a text file, or none if it cannot be read."""
    try:
        return read_bytes(path).decode("utf-8-sig", "surrogateescape").splitlines()
    except UnreadableSource:
        return []
