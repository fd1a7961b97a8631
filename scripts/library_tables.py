"""Write the tables of the client libraries, or of those that are named, from their own sources.

Run it where they are installed: it reads their source with reactlint's own model, and takes what
source does not show from `library_additions.toml`. `pytest -m live` then checks the tables against
the imported libraries.
"""

import sys
import sysconfig
import textwrap
import warnings
from importlib.metadata import version
from pathlib import Path

import django
from django.conf import settings as django_settings
from library_surface import Surface, kind_at_run_time, scopes_of

from reactlint.config.environment import Environment
from reactlint.config.layout import Layout
from reactlint.config.project import Project
from reactlint.config.pytest_config import PytestConfig
from reactlint.config.settings import Settings, read_toml
from reactlint.engine.linter import room_to_recurse
from reactlint.inference import libraries
from reactlint.syntax.bindings import bindings
from reactlint.syntax.outline import read_module

HERE = Path(__file__).parent
TABLES = HERE.parent / "reactlint" / "inference" / "libraries" / "tables"
ADDITIONS = read_toml(str(HERE / "library_additions.toml"))
MODULES = ADDITIONS.pop("modules")
AWAITED = {"coroutine", "awaitable", "future", "dual"}
BASE = ":base"


def apply_additions(surface):
    """Apply the additions, and return the names of the classes and modules that they touch.

    An addition also applies to each subclass that says nothing else about the member.
    """
    table, added = surface.table, {}
    for owner, section in ADDITIONS.items():
        for result, names in section.items() if owner.split(".")[0] == surface.package else ():
            more = {BASE: names} if result == "base" else dict.fromkeys(names.split(), result)
            added.setdefault(owner, {}).update(more)
    for owner, results in added.items():
        table.setdefault(owner, {}).update(results)
        for name in results:
            table.pop(f"{owner}.{name}", None)  # A class that is now described as a function.
    useful = set(added)
    for owner in table:
        for ancestor in filter(added.get, surface.ancestors(owner)):
            useful.apply_additions(owner)
            for name, result in added[ancestor].items():
                if name != BASE and says_nothing(table[owner].get(name, "unknown")):
                    table[owner][name] = result
    for owner in useful:
        for name, result in table[owner].items():
            if result.startswith("awaitable ") and kind_at_run_time(owner, name) == "coroutine":
                table[owner][name] = result.replace("awaitable", "coroutine", 1)
    return useful


def says_nothing(result):
    return result in ("unknown", "property unknown", "property plain")


def pruned(table, useful):
    """Return the table with only what is awaitable, or leads to something that is."""
    for _ in table:
        for owner, results in table.items():
            words = {word for result in results.values() for word in result.split()}
            if "__await__" in results or words & (AWAITED | useful):
                useful.apply_additions(owner)
    kept = {}
    for owner in useful:
        results = {name: within(result, useful) for name, result in table[owner].items()}
        if results.get("__call__") == "plain":
            del results["__call__"]
        # Where any other name gives a handle, the real members have to be told apart.
        lists_all = results.get("__getattr__", "unknown") != "unknown"
        kept[owner] = {
            name: result for name, result in results.items() if result != "unknown" or lists_all
        }
    return kept


def within(result, useful):
    *wrappers, last = result.split()
    words = [*wrappers, last if "." not in last or last in useful else "unknown"]
    while words[-2:] in (["collection", "unknown"], ["collection", "plain"]):
        words[-2:] = ["unknown"]
    return "unknown" if says_nothing(" ".join(words)) else " ".join(words)


def without_inherited(surface, table, owner):
    results, classes = table[owner], surface.classes
    known = (name for name in surface.ancestors(owner) if name in table or is_a_test_case(name))
    base = None if BASE in results else next(known, None)
    if base in table:
        own = set(scopes_of(classes[owner])).difference(scopes_of(classes[base]))
        results = {
            name: result
            for name, result in (
                dict.fromkeys(table[base].keys() - {BASE}, "unknown") | results
            ).items()
            if table[base].get(name) != result or any(name in bindings(scope) for scope in own)
        }
    return results | ({BASE: base} if base else {})


def is_a_test_case(name):
    return name.startswith("unittest.") and libraries.result_of(name)


def sections(surface):
    table = pruned(surface.table, apply_additions(surface))
    found = {owner: without_inherited(surface, table, owner) for owner in table}
    names = {*found, *(f"{owner}.{name}" for owner in table for name in table[owner])}
    for alias, name in surface.aliases.items():
        module, _, last = name.rpartition(".")
        is_shortened = alias.startswith(f"{module}.") and alias.endswith(f".{last}")
        if name in table and alias not in names and not is_shortened:
            found[alias] = {BASE: name}
    # `libraries.canonical` must not take `websockets.sync.client.connect` for `websockets.connect`.
    names.update(found)
    for name in sorted(names):
        last = name.rpartition(".")[2]
        for module in surface.modules_redefining(name):
            if f"{module}.{last}" not in names:
                found.setdefault(module, {})[last] = "unknown"
    return found


def text_of(surface):
    source = f"{surface.package} {version(surface.package)}"
    lines = [f"# Written by scripts/library_tables.py from {source}."]
    for owner, results in sorted(sections(surface).items()):
        lines.append(f'\n["{owner}"]')
        if base := results.pop(BASE, None):
            lines.append(f'base = "{base}"')
        for result in sorted(set(results.values())):
            names = " ".join(sorted(name for name in results if results[name] == result))
            text = "\n".join(textwrap.wrap(f'"{result}" = """{names}"""', 100))
            lines.append(text if "\n" in text else text.replace('"""', '"'))
    return "\n".join(lines).replace('=\n"""', '= """\n') + "\n"


def main(packages):
    apps = [f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")]
    django_settings.configure(INSTALLED_APPS=apps)
    django.setup()
    folder = sysconfig.get_path("purelib")
    layout = Layout(folder, folder, Settings(source_roots=(folder,)), PytestConfig(), Environment())
    user = read_module(f"{folder}/user.py", "", Project(layout))
    for package in packages or MODULES:
        surface = Surface(package, MODULES[package].split(), user)
        (TABLES / f"{package}.toml").write_text(text_of(surface))


if __name__ == "__main__":
    with room_to_recurse(), warnings.catch_warnings(action="ignore"):
        main(sys.argv[1:])
