"""Write the tables of the client libraries from those libraries' own sources.

Run it where they are installed: it reads their source with reactlint's own model.
`pytest -m live` then checks the tables against the imported libraries.
"""

import sysconfig
import textwrap
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from reactlint.analysis.awaitables import must_be_awaited
from reactlint.config.layout import Layout
from reactlint.config.project import Project
from reactlint.config.pytest_config import PytestConfig
from reactlint.config.settings import Settings
from reactlint.engine.linter import room_to_recurse
from reactlint.inference import calls, imports, infer, members
from reactlint.inference.values import Kind, Value
from reactlint.syntax.bindings import bindings
from reactlint.syntax.outline import read_module

TABLES = Path(__file__).parent.parent / "reactlint" / "inference" / "libraries" / "tables"
PUBLIC_MODULES = {
    "aiohttp": "aiohttp aiohttp.web aiohttp.test_utils",
    "anyio": """anyio anyio.abc anyio.lowlevel anyio.to_thread anyio.to_process anyio.from_thread
        anyio.streams.memory anyio.streams.buffered anyio.streams.text""",
    "httpx": "httpx",
    "playwright": "playwright.async_api",
    "redis": "redis.asyncio redis.asyncio.client redis.asyncio.lock redis.asyncio.cluster",
    "trio": "trio trio.abc trio.lowlevel trio.testing trio.to_thread trio.from_thread",
}
PROTOCOL = ("__aenter__", "__await__", "__call__", "__truediv__")
WORDS = {Kind.FUTURE: "future", Kind.TASK: "task", Kind.DUAL: "dual", Kind.CONTEXT: "context"}


def public_names(scope):
    return sorted(name for name in bindings(scope) if name.isidentifier() and name[0] != "_")


def exports(package, user):
    for name in PUBLIC_MODULES[package].split():
        module = imports.import_module(user, name)
        source, loaded = imports.module_of(module), import_module(name)
        names = set(public_names(source.scope))
        for star in bindings(source.scope).get("*", ()):
            starred = imports.import_module(source, star.imports[0].module, 1)
            names.update(public_names(imports.module_of(starred).scope))
        for member in sorted(name for name in names if hasattr(loaded, name)):
            value = members.member(module, member)
            is_sync_twin = package == "redis" and ".asyncio" not in value.name
            if (
                value.name.startswith(f"{package}.")
                and value.kind is not Kind.MODULE
                and not is_sync_twin
            ):
                yield name, member, value


def describe(value, classes, depth=3):
    """In the words that `reactlint.inference.libraries` reads."""
    if not depth:
        return "unknown"
    if value.kind is Kind.INSTANCE and value.name in classes:
        return classes[value.name]
    if must_be_awaited(value) and value.kind is not Kind.FUTURE:
        result = infer.entered(value) if value.kind is Kind.INSTANCE else value.within()
        return f"coroutine {describe(result, classes, depth - 1)}"
    if value.kind in WORDS:
        return f"{WORDS[value.kind]} {describe(value.within(), classes, depth - 1)}"
    if value.kind is Kind.INSTANCE and members.defines(value, "__aenter__"):
        inside = infer.entered(value)
        if inside.name != value.name:
            return f"context {describe(inside, classes, depth - 1)}"
    return "plain" if value.kind in (Kind.PLAIN, Kind.NONE) else "unknown"


def class_members(cls, classes):
    instance = Value(Kind.INSTANCE, cls.name, cls.scope)
    scopes = [ancestor.scope for ancestor in members.lineage(cls.scope) if ancestor.scope]
    names = {name for scope in scopes for name in public_names(scope)}
    for name in sorted(names.union(it for it in PROTOCOL if members.defines(cls, it))):
        member = members.member(instance, name)
        if name == "__await__":
            yield name, "self"
        elif member.kind in (Kind.FUNCTION, Kind.CALLABLE, Kind.UNION):
            yield name, describe(calls.result_of_call(member, None), classes)
        elif (result := describe(member, classes)) not in ("plain", "unknown"):
            yield name, f"property {result}"


def sections(package, user):
    found = list(exports(package, user))
    classes = {}
    for module, name, value in found:
        if value.kind is Kind.CLASS and not members.is_instance(value, "builtins.Exception"):
            classes.setdefault(value.name, f"{module}.{name}")
    table = {}
    for module, name, value in found:
        public = f"{module}.{name}"
        result = calls.result_of_call(value, None)
        if result.kind is Kind.COLLECTION and len(result.items) == 2:
            # A pair of channel ends, as a class whose members are its positions.
            pair = f"{module}.{name.title().replace('_', '')}Pair"
            table[pair] = {
                str(at): describe(item(), classes) for at, item in enumerate(result.items)
            }
            table.setdefault(module, {})[name] = pair
        elif classes.get(value.name) == public:
            table[public] = dict(class_members(value, classes))
        elif value.kind is not Kind.CLASS or value.name in classes:
            table.setdefault(module, {})[name] = describe(result, classes)
    # Keep only what is awaitable, or leads to something that is.
    useful = set()
    for _ in table:
        for owner, results in table.items():
            words = {word for result in results.values() for word in result.split()}
            if words & {"coroutine", "future", "dual", *useful}:
                useful.add(owner)
    for owner, results in sorted(table.items()):
        kept = {}
        for name, result in results.items():
            *wrappers, last = result.split()
            words = [*wrappers, last if "." not in last or last in useful else "unknown"]
            if words not in (["unknown"], ["property", "unknown"]):
                kept.setdefault(" ".join(words), []).append(name)
        if owner in useful:
            yield owner, kept


def main(site_packages):
    settings = Settings(source_roots=(site_packages,))
    project = Project(Layout(site_packages, site_packages, settings, PytestConfig()))
    user = read_module(f"{site_packages}/user.py", "", project)
    for package in PUBLIC_MODULES:
        lines = [f"# Written by scripts/library_tables.py from {package} {version(package)}."]
        for owner, results in sections(package, user):
            lines.append(f'\n["{owner}"]')
            for result, names in sorted(results.items()):
                text = "\n".join(textwrap.wrap(f'"{result}" = """{" ".join(names)}"""', 100))
                lines.append(text if "\n" in text else text.replace('"""', '"'))
        (TABLES / f"{package}.toml").write_text(
            "\n".join(lines).replace('=\n"""', '= """\n') + "\n"
        )


if __name__ == "__main__":
    with room_to_recurse():
        main(sysconfig.get_path("purelib"))
