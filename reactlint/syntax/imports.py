"""Splits an import statement into its parts, without libcst."""

import re
from functools import lru_cache
from typing import NamedTuple

STAR = "*"
_TOKEN = re.compile(r"[.,*]|[^\s.,*()\\]+")


class Import(NamedTuple):
    """One name that an import statement imports."""

    level: int
    module: str
    member: str
    """The name after `from ... import`. It is empty for `import a.b`."""
    alias: str

    @property
    def binds(self) -> str:
        return self.alias or self.member or self.module.partition(".")[0]


@lru_cache(maxsize=8192)
def split_import(code: str) -> tuple[Import, ...]:
    """Return the imports of a statement, whose comments must already be blanked.

    For a malformed statement, the result has the parts that can be recognised.
    """
    tokens = _TOKEN.findall(code.removeprefix("lazy"))
    if "import" not in tokens:
        return ()
    keyword = tokens.index("import")
    source = "".join(tokens[1:keyword])
    module = source.lstrip(".")
    found = []
    for part in " ".join(tokens[keyword + 1 :]).split(","):
        spelled, _, alias = part.partition(" as ")
        name, alias = spelled.replace(" ", ""), alias.strip()
        if name and keyword:
            found.append(Import(len(source) - len(module), module, name, alias))
        elif name:
            found.append(Import(0, name, "", alias))
    return tuple(found)
