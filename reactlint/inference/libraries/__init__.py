"""What libraries' functions return, from the tables in `tables/`.

A table has a section for each module or class. A key describes a result and its value lists the
members that give it. A description is any number of wrappers, each around what follows it:

- `coroutine`: the member is an `async def`.
- `awaitable`: the member is a plain function, and its result does nothing until it is awaited.
- `future`, `task`, `dual`, `context` and `collection`: the result is of that `Kind`.
- `property`: the member gives the result without being called.

It ends in a class's dotted name, `plain`, `unknown`, `self`, or the first argument as `given`,
`awaited`, `entered` or its `element`. The key `base` names a class's base, and `__getattr__` stands
for any member that is not listed. `aliases.toml` lists other names of the same things.
"""

import os
import sys
from functools import cache

from reactlint.config.settings import read_toml

_TABLES = os.path.join(os.path.dirname(__file__), "tables")
_MODELLED = frozenset(
    "aioreactive mock pytest pytest_asyncio reactivex reactlint rx typing_extensions".split()
)
# The model knows their clocks, sleeps, mocks, decorators, fixtures or stores by their public names,
# and their source shows nothing to await.
_KNOWN_BY_NAME = frozenset(
    """_pytest async_lru async_timeout asynctest backoff beartype boto3 botocore eventlet flaky
    freezegun gevent looptime meilisearch opentelemetry pydantic pynamodb pysolr pytest_aiohttp
    pytest_mock pytest_trio stamina tenacity time_machine typeguard""".split()
)


@cache
def table_files() -> dict[str, str]:
    """Return the path of each table by its top-level package."""
    return {file.partition(".")[0]: os.path.join(_TABLES, file) for file in os.listdir(_TABLES)}


@cache
def _aliases() -> dict[str, str]:
    return read_toml(os.path.join(os.path.dirname(__file__), "aliases.toml"))


@cache
def table(package: str) -> dict[str, str]:
    """Return the description of the result of each of a package's dotted names."""
    if package in sys.stdlib_module_names and package not in table_files():
        return table("stdlib") if package != "stdlib" else {}
    results: dict[str, str] = {}
    if package in table_files():
        for owner, section in read_toml(table_files()[package]).items():
            if is_class_name(owner):
                results.setdefault(owner, owner)
                results[f"{owner}:base"] = section.pop("base", "")
            for result, members in section.items():
                results.update({f"{owner}.{member}": result for member in members.split()})
    return results


@cache
def awaitable_names(package: str) -> frozenset[str]:
    """Return the last names of a package's members that give something to await."""
    described = table(_aliases().get(package, package).partition(".")[0]).items()
    return frozenset(
        name.rpartition(".")[2]
        for name, result in described
        if result.removeprefix("property ").startswith(("coroutine", "awaitable", "future", "dual"))
    )


def is_always_external(package: str) -> bool:
    """Return True if rules depend on how a package is modelled, so its source is never read."""
    return package in sys.stdlib_module_names or package in _MODELLED


def is_described(package: str) -> bool:
    return package in table_files() or package in _aliases()


def is_known_by_name(package: str) -> bool:
    """Return True if a package's source is read only if the project contains or lists it."""
    return package in _KNOWN_BY_NAME


def is_class_name(name: str) -> bool:
    last = name.rpartition(".")[2].lstrip("_")
    return last[:1].isupper() and not last.isupper()


def result_of(name: str) -> str | None:
    """Return the table's description of what a dotted name returns, or None if it has none."""
    return table(name.partition(".")[0]).get(name)


def is_coroutine_function(name: str) -> bool:
    """Return True for an `async def`, and False for a plain function that returns an awaitable."""
    return (result_of(name) or "").startswith("coroutine ")


@cache
def canonical(name: str) -> str:
    """Return the name that the tables use, such as `asyncio.sleep` for `asyncio.tasks.sleep`."""
    package, dot, rest = name.partition(".")
    name = _aliases().get(name) or _aliases().get(package, package) + dot + rest
    *modules, last = name.split(".")
    if any(map(is_class_name, modules)):
        return member(".".join(modules), last)
    if modules == ["pytest", "mark"]:
        return name  # An object, whose `skip` is not the function of that name.
    # RxPY's private modules spell `to_future` as `to_future_` or `_to_future`.
    spellings = (last, last.strip("_")) if modules[:2] == ["reactivex", "operators"] else (last,)
    for length in range(len(modules), 0, -1):
        for spelling in spellings:
            if result_of(shorter := ".".join([*modules[:length], spelling])):
                return shorter
    return name


def lineage(class_name: str) -> list[str]:
    """Return the dotted names of a library's class and of its bases."""
    names = [class_name]
    while base := result_of(f"{names[-1]}:base"):
        names.append(base)
    return names


@cache
def member(class_name: str, attribute: str) -> str:
    """Return the dotted name of a member, on the class that defines it."""
    spellings = [attribute] if attribute.startswith("_") else [attribute, "__getattr__"]
    names = (f"{owner}.{spelling}" for spelling in spellings for owner in lineage(class_name))
    return next(filter(result_of, names), f"{class_name}.{attribute}")


def fixture(name: str, is_for_async: bool) -> str | None:
    """Return the description of a fixture of pytest or of a common plugin."""
    return result_of(member("pytest.AsyncFixtures" if is_for_async else "pytest.Fixtures", name))


def item_getter(class_name: str, index: int | None) -> str:
    """Return the member that indexing calls. The members of a pair are its positions."""
    return str(index) if result_of(f"{class_name}.{index}") else "__getitem__"
