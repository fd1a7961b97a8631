"""What an environment's files say about where its packages are."""

import ast
import configparser
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from glob import glob

from reactlint.base.entry_points import declarations_of
from reactlint.base.files import UnreadableSource, read_bytes
from reactlint.config.settings import Names

_PLACES = (
    "lib/{}/site-packages", "lib64/{}/site-packages", "Lib/site-packages",
    "local/lib/{}/dist-packages", "lib/python3/dist-packages",
)  # fmt: skip
_EDITABLE = "__editable__"
_PLUGIN_GROUP = "pytest11"


def folders_of(prefix: str) -> Names:
    """Its `site-packages`, and then those of the Python that it inherits from."""
    lines = (line.partition("=") for line in _lines(os.path.join(prefix, "pyvenv.cfg")))
    config = {key.strip(): value.strip() for key, _, value in lines}
    version = ".".join(config.get("version", config.get("version_info", "")).split(".")[:2])
    folders = _site_folders(prefix, version)
    if folders and config.get("include-system-site-packages") == "true" and "home" in config:
        for base in (config["home"], os.path.dirname(config["home"])):
            folders += _site_folders(base, version)
    return tuple({os.path.realpath(it): it for it in reversed(folders)}.values())[::-1]


def _site_folders(prefix: str, version: str) -> list[str]:
    """Without a version, the newest first: an upgrade can leave an older Python's behind."""
    found = []
    for place in _PLACES:
        names = glob(place.format(f"py*{version}*"), root_dir=prefix)
        found += sorted(names, key=lambda name: (len(name), name), reverse=True)[:1]
    return [os.path.normpath(os.path.join(prefix, name)) for name in found]


def editable_installs(folders: Names) -> tuple[list[str], dict[str, str]]:
    """The folders that `.pth` files add, and the modules that setuptools maps one by one."""
    paths: list[str] = []
    modules: dict[str, str] = {}
    for folder in folders:
        for name in sorted(glob("*.pth", root_dir=folder)):
            for line in _lines(os.path.join(folder, name)):
                path = os.path.normpath(os.path.join(folder, line.rstrip()))
                if line.startswith(f"import {_EDITABLE}"):
                    finder = line.split()[1].rstrip(";")
                    modules = _mapped_by(os.path.join(folder, f"{finder}.py")) | modules
                elif path != folder and not line.startswith("#") and os.path.isdir(path):
                    paths.append(path)
                    if os.path.basename(path).startswith(_EDITABLE):
                        modules = dict(_linked_from(path)) | modules
    return paths, modules


def _mapped_by(finder: str) -> dict[str, str]:
    with suppress(UnreadableSource, SyntaxError, ValueError, AttributeError):
        for statement in ast.parse(read_bytes(finder)).body:
            match statement:
                case ast.Assign([ast.Name("MAPPING")], value) | ast.AnnAssign(
                    ast.Name("MAPPING"), _, ast.Dict() as value
                ):
                    return {str(name): str(stem) for name, stem in ast.literal_eval(value).items()}
    return {}


def _linked_from(tree: str) -> Iterator[tuple[str, str]]:
    """setuptools' strict mode makes a tree of links to the real files."""
    for name in sorted([*glob("*.py", root_dir=tree), *glob("*/__init__.py", root_dir=tree)]):
        real = os.path.realpath(os.path.join(tree, name))
        package = os.path.dirname(name)
        yield (package, os.path.dirname(real)) if package else (name[:-3], real[:-3])


def pytest_plugins(folders: Iterable[str]) -> Iterator[tuple[str, str]]:
    for _, text in (it for folder in folders for it in declarations_of(_PLUGIN_GROUP, folder)):
        points = configparser.RawConfigParser(delimiters="=", strict=False)
        with suppress(configparser.Error):
            points.read_string(text)
            for name, target in points.items(_PLUGIN_GROUP):
                yield name, target.partition(":")[0].partition("[")[0].strip()


def _lines(path: str) -> list[str]:
    try:
        return read_bytes(path).decode("utf-8-sig", "surrogateescape").splitlines()
    except UnreadableSource:
        return []
