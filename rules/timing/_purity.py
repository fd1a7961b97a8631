"""Whether a statement can be repeated without consuming or changing anything."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Scope,
    Site,
    Statement,
    argument,
    arguments,
    binders_of,
    called_name,
    callee_of,
    constant,
    flow,
    last_name,
    lineage,
    query,
    receiver,
    set_up_of,
    sleeps_in,
    value_of,
    vocabulary,
)

_BUILTINS = """abs all any bool bytes dict enumerate filter float frozenset getattr hasattr int
    isinstance len list max min range repr reversed round set sorted str sum tuple type zip"""
_FUNCTIONS = frozenset(
    [
        *(f"builtins.{name}" for name in _BUILTINS.split()),
        *"""gc.collect json.loads os.getpid os.listdir os.path.exists os.path.isdir
        os.path.isfile os.path.join pytest.approx typing.cast unittest.mock.call""".split(),
    ]
)
_METHODS = """cancelled count done empty endswith exists full getMessage getvalue issubset
    issuperset items keys locked lower qsize read_bytes read_text splitlines startswith strip upper
    values""".split()
# Redis commands that only read, under names that nothing else has.
_METHODS += """dbsize hexists hget hgetall hkeys hlen hvals lindex llen lrange scard sismember
    smembers xlen xrange zcard zcount zrange zrangebyscore zscore""".split()
# Given more than text, these belong to a codec or a store.
_TEXT_METHODS = ("decode", "encode", "find", "split")
# The word after `assert` in the methods of mocks and unittest that run nothing.
_COMPARISONS = """almost any awaited called count dict equal equals false greater has in is less
    list multi not regex sequence set true tuple""".split()
_EMPTYING = ("clear", "pop", "popleft", "reset")
_CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__")
_PLAIN_BASES = ("abc.ABC", "builtins.object", "enum.Enum", "enum.IntEnum", "typing.NamedTuple")
_ITERATORS = ("iter", "map", "filter", "zip", "reversed", "enumerate")
_READING_KEYWORDS = ("", "assert", "return", "if", "elif", "else", "for", "with", "pass")


def is_repeatable(line: Statement) -> bool:
    """It may bind plain names, and change nothing else."""
    site = Site.of(line)
    if line in line.scope.yields or site.find(cst.NamedExpr) or line in line.module.damage:
        return False
    if line.keyword == "with":
        return all(map(_is_left_as_found, flow.with_items(line)))
    if line.is_async:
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


def reports_a_state(call: Site[cst.Call]) -> bool:
    """`get_status()`; unless it is seen to act on its object, or a mock may give a series."""
    name = last_name(call.node)
    is_named_so = vocabulary.words_of(name)[:1] == ("get",) and vocabulary.STATE.end(name)
    if not is_named_so or "and" in vocabulary.words_of(name) or _has_a_script(call.scope):
        return False
    function = callee_of(call).function
    return not (function and any(map(_acts_on_its_object, function.statements)))


def _acts_on_its_object(line: Statement) -> bool:
    """It sets an attribute, empties one, or takes a step of its own."""
    if step := flow.step_of(line):
        owner = receiver(step)
        path = owner.path if owner else ""
        return path == "self" or (path.startswith("self.") and last_name(step.node) in _EMPTYING)
    return any(name.startswith("self.") for name in line.binds)


def _has_a_script(function: Scope) -> bool:
    return any(it.mentioning("side_effect") for it in (function, *set_up_of(function).before))


def _is_left_as_found(context: Site[Any]) -> bool:
    """A lock, or a file that is opened for reading."""
    if type(context.node) is not cst.Call:
        return bool(context.path) and vocabulary.LOCK.end(last_name(context.node))
    mode = argument(context, 1, "mode")
    return (
        called_name(context) == "builtins.open"
        and not any(it.star for it in context.node.args)
        and (mode is None or constant(mode) in ("r", "rb", "rt"))
        and all(_only_reads(it) for it in context.find(cst.Call) if it != context)
    )


def _is_opened_here(file: Site[Any]) -> bool:
    """By a `with` that is repeated too, so with no sleep in it."""
    block = next((it for it in file.statement.ancestors() if file.path in it.binds), None)
    if block is None or block.keyword != "with":
        return False
    return is_repeatable(block) and not any(map(sleeps_in, block.inside()))


def _only_reads(call: Site[cst.Call]) -> bool:
    name, owner, callee = last_name(call.node), receiver(call), callee_of(call)
    if called_name(call) in _FUNCTIONS or reports_a_state(call):
        return True
    if callee.function:
        return _has_no_effect(callee.function)
    if callee.kind is Kind.CLASS and callee.scope:
        return _only_holds_data(callee.scope)
    if owner is None:
        return False
    match vocabulary.words_of(name):
        case ["assert", kind, *_]:
            return kind in _COMPARISONS
        case ["has" | "is", *_]:
            return True
        case [word] if word in vocabulary.LIVENESS or word in vocabulary.HAS_HAPPENED:
            return not call.node.args
        case [word, *_] if word in vocabulary.QUERY:
            may_write = any(map(_may_be_a_command, arguments(call)))
            return not may_write and not _has_a_script(call.scope)
        case ["get"]:
            return _is_a_dictionary(owner)
        case ["read" | "readlines"]:
            return _is_opened_here(owner)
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


def _only_holds_data(cls: Scope) -> bool:
    """Making one runs no code: it is a dataclass, a named tuple or an enumeration."""
    return all(
        not any(binders_of(it.scope, name) for name in _CONSTRUCTORS)
        if it.scope
        else it.name in _PLAIN_BASES
        for it in lineage(cls)
    )


def _may_be_a_command(given: Site[Any]) -> bool:
    """Text, which a database may take for an order to write."""
    made = value_of(given).site or given
    return isinstance(constant(given), str) or type(made.node) is cst.FormattedString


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
