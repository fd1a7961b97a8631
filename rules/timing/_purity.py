"""Whether a statement can be repeated without consuming or changing anything."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Scope,
    Site,
    Statement,
    called_name,
    callee_of,
    last_name,
    query,
    receiver,
    value_of,
    vocabulary,
)

_BUILTINS = """abs all any bool bytes dict float frozenset getattr hasattr int isinstance len list
    max min range repr round set sorted str sum tuple type""".split()
_FUNCTIONS = frozenset(
    [
        *(f"builtins.{name}" for name in _BUILTINS),
        *"""json.loads os.listdir os.path.exists os.path.isdir os.path.isfile os.path.join
        pytest.approx unittest.mock.call""".split(),
    ]
)
_METHODS = """cancelled count done empty endswith exists full getMessage getvalue issubset
    issuperset items keys locked lower qsize read_bytes read_text splitlines startswith strip upper
    values""".split()
# Given more than text, these belong to a codec, which has state.
_TEXT_METHODS = ("decode", "encode", "split")
# The word after `assert` in the methods of mocks and unittest that run nothing.
_COMPARISONS = """almost any awaited called count dict equal equals false greater has in is less
    list multi not regex sequence set true tuple""".split()
_ITERATORS = ("iter", "map", "filter", "zip", "reversed", "enumerate")
_READING_KEYWORDS = ("", "assert", "return", "if", "elif", "else", "for", "pass")


def is_repeatable(line: Statement) -> bool:
    """It may bind plain names, and change nothing else."""
    site = Site.of(line)
    if line in line.scope.yields or site.find(cst.NamedExpr) or line in line.module.damage:
        return False
    if any(type(it) is not cst.Name for it in line.tree.targets) or site.find(cst.AugAssign):
        return False
    if any(it.node.asynchronous for it in site.find(cst.CompFor)):
        return False
    if any(type(it.node.expression) is not cst.Call for it in site.find(cst.Await)):
        return False
    return all(map(_only_reads, site.find(cst.Call))) and not any(
        map(_is_used_up, site.find(cst.Name))
    )


def _only_reads(call: Site[cst.Call]) -> bool:
    name, owner, callee = last_name(call.node), receiver(call), callee_of(call)
    if called_name(call) in _FUNCTIONS:
        return True
    if callee.function:
        return _has_no_effect(callee.function)
    if owner is None:
        return False
    match vocabulary.words_of(name):
        case ["assert", kind, *_]:
            return kind in _COMPARISONS
        case ["has" | "is", *_]:
            return True
        case ["get"]:
            return _is_a_dictionary(owner)
        case ["copy"]:
            return not call.node.args
    is_given_text = all(type(it.value) is cst.SimpleString for it in call.node.args)
    return name in _METHODS or (name in _TEXT_METHODS and is_given_text)


@query(on_cycle=False)
def _has_no_effect(function: Scope) -> bool:
    """A stub or an abstract method shows nothing, and a decorator may do anything."""
    lines = [line for line in function.statements if not line.does_nothing]
    return (
        bool(lines)
        and not function.decorators
        and all(line.keyword in _READING_KEYWORDS and is_repeatable(line) for line in lines)
    )


def _is_a_dictionary(site: Site[Any]) -> bool:
    """The `get` of a queue consumes, and that of a client or a cache is seen by the other side."""
    value = value_of(site)
    return value.name == "builtins.dict" or (
        value.site is not None and type(value.site.node) is cst.Dict
    )


def _is_used_up(name: Site[cst.Name]) -> bool:
    if name.node.value not in name.statement.reads:
        return False
    value = value_of(name)
    made = value.site.node if value.site else None
    is_an_iterator = type(made) is cst.Call and last_name(made) in _ITERATORS
    return value.kind is Kind.GENERATOR or type(made) is cst.GeneratorExp or is_an_iterator
