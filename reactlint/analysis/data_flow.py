"""Follows def-use chains: which assignments reach a use, and where a value goes from there.

A variable is a plain name, or an attribute of `self` such as `self.seen`.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

import libcst as cst

from reactlint.analysis import control_flow, ordering
from reactlint.analysis.control_flow import Edge
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import constant
from reactlint.inference.libraries import is_class_name
from reactlint.inference.parameters import match_arguments
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import NOT_CONSTANT, dotted, is_variable, literal_value
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, calls_in, receiver
from reactlint.syntax.tree import Scope, Statement

AccessPath = tuple[object, ...]
"""A root object, followed by the attributes, items and calls that are taken from it."""


def uses_of(path: str, scope: Scope) -> Iterator[Site[Any]]:
    """Yield each read of a name or attribute path in a scope and in the scopes nested in it."""
    kind = cst.Attribute if "." in path else cst.Name
    for statement in scope.mentioning(path.rpartition(".")[2]):
        for node in statement.tree.find(kind):
            if dotted(node) == path and _is_read(site := Site(node, statement)):
                yield site


def has_too_many_uses(name: str, scope: Scope) -> bool:
    """Return True if a name has too many uses to follow. A caller should then stay quiet."""
    return limits.HORIZON.is_passed_by(len(scope.mentioning(name.rpartition(".")[2])))


def _is_read(site: Site[Any]) -> bool:
    parent = site.parent
    outer = parent.node if parent else None
    is_written = site.node in site.statement.tree.targets and type(outer) is not cst.AugAssign
    return is_variable(site.node, outer) and not is_written and site.statement.keyword != "del"


def definitions_reaching(variable: str, use: Statement) -> list[Statement]:
    """Return the assignments in a function whose value a variable may hold at a statement."""
    binders = binders_of(use.scope, variable)
    if len(binders) == 1 and binders[0].index < use.index and binders[0].parent is use.parent:
        return binders  # The usual case needs no walk.
    if limits.LOOKBACK.is_passed_by(len(binders)):
        return binders
    return [definition for definition in binders if use in _reached_by(definition, variable)]


def uses_of_definition(definition: Statement, variable: str) -> list[Statement]:
    """Return the statements of a function that may read the value which a statement assigns."""
    reached = _reached_by(definition, variable)
    mentions = definition.scope.mentioning(variable.rpartition(".")[2])
    return [use for use in mentions if use in reached and variable in use.reads]


@query()
def _reached_by(definition: Statement, variable: str) -> set[Statement]:
    """Return the statements that can start while the variable holds this definition's value."""
    redefinitions = set(binders_of(definition.scope, variable))

    def follow(edge: Edge) -> list[Edge]:
        statement = control_flow.statement_run_by(edge)
        if statement is None:
            return control_flow.edges_after(edge)
        # A statement that raises has assigned nothing, and neither has a loop that runs out.
        unassigned = control_flow.error_edges(statement, edge.suspended)
        if statement not in redefinitions:
            return control_flow.edges_after(edge) + unassigned
        if statement.keyword == "for":
            return control_flow.edges_around(statement, edge.suspended) + unassigned
        return unassigned

    edges = control_flow.walk(control_flow.all_edges_from(definition), follow)
    return set(filter(None, map(control_flow.statement_run_by, edges)))


def assigned_value(statement: Statement, path: str) -> Site[Any] | None:
    """Return the expression that a statement assigns to a name or attribute path as a whole."""
    match statement.node if path in statement.code else None:
        case cst.Assign(targets, value) if any(
            dotted(assigned.target) == path for assigned in targets
        ):
            return Site(value, statement)
        case cst.AnnAssign(target, value=cst.BaseExpression() as value) if dotted(target) == path:
            return Site(value, statement)
        case cst.With(items):
            named = (item for item in items if item.asname and dotted(item.asname.name) == path)
            return next((Site(item.item, statement) for item in named), None)
    return None


def source_of(site: Site[Any]) -> Site[Any]:
    """Return the expression that a value came from, through variables and a helper's parameters.

    Any other expression is returned unchanged, and so is a variable with several definitions.
    """
    for _ in limits.TRAIL.first(count()):
        if (source := direct_source(site)) == site:
            break
        site = source
    return site


def direct_source(site: Site[Any]) -> Site[Any]:
    """Return the value assigned to a variable or passed to a parameter: one step of `source_of`."""
    if type(site.node) is not cst.Name:
        return site
    name, frame = site.node.value, site.frame
    match definitions_reaching(name, site.statement):
        case [definition] if value := assigned_value(definition, name):
            return Site(value.node, definition, frame).without_await
        case [] if frame and frame.call and frame.scope is site.scope:
            is_method = signature(frame.scope).positional[:1] in (["self"], ["cls"])
            given = match_arguments(frame.scope, is_method, frame.call).by_name.get(name)
            return given.without_await if given else site
    return site


def access_path(site: Site[Any]) -> AccessPath:
    """Return what an expression reads, whatever variables it is spelled with.

    After `state = await kiln.status()`, both `state.heat` and `kiln.status().heat` have the same
    path. The root is an object that the test made or was given.
    """
    return _access_path(site, 1)


def _access_path(site: Site[Any], depth: int) -> AccessPath:
    def of(node: cst.CSTNode) -> AccessPath:
        return _access_path(site.at(node), depth + 1)

    if limits.TRAIL.is_passed_by(depth):
        return (site.shape,)
    match site.node:
        case cst.Await(expression):
            return of(expression)
        case cst.Attribute(owner, cst.Name(attribute)):
            return *of(owner), attribute
        case cst.Subscript(owner, [cst.SubscriptElement(cst.Index(index))]):
            key = constant(site.at(index))
            return *of(owner), key if isinstance(key, str) else of(index)
        case cst.Call(function, arguments):
            return *of(function), tuple(of(argument.value) for argument in arguments)
        case cst.Name(name) if literal_value(site.node) is NOT_CONSTANT:
            source = direct_source(site)
            is_an_argument = source.scope is not site.scope
            if source != site and (is_an_argument or not _makes_an_object(source)):
                return _access_path(source, depth + 1)
            is_reused = len(binders_of(site.scope, name)) > 1
            return ((name, *(definitions_reaching(name, site.statement) if is_reused else ())),)
    return (site.shape,)


def _makes_an_object(expression: Site[Any]) -> bool:
    """Return True for a literal, a constructor or a factory, which make a new object each time."""
    match expression.node:
        case cst.Call(cst.Name(name)):
            return name not in ("len", "list", "set", "dict", "sorted", "tuple", "sum")
        case cst.Call(cst.Attribute(attr=cst.Name(name))):
            return is_class_name(name)
    return expression.is_literal


def names_in(path: AccessPath) -> list[str]:
    """Return the attributes, methods and keys of a path. The names of variables are left out."""
    names = []
    for part in path[1:]:
        if isinstance(part, str):
            names.append(part)
        elif isinstance(part, tuple):
            names += [
                name
                for inner_path in part
                if isinstance(inner_path, tuple)
                for name in names_in(inner_path)
            ]
    return names


def non_local_names_in(statement: Statement) -> list[Site[Any]]:
    """Return a statement's names and keys, except local variables, whose names are arbitrary."""
    if statement.defines or statement.imports:
        return []
    site = Site.of(statement)
    functions = [scope for scope in statement.scope.outward() if scope.is_function]
    names = [
        name
        for name in site.find(cst.Name)
        if name.node not in statement.tree.variables
        or not any(binders_of(function, name.node.value) for function in functions)
    ]
    keys = [item.node.value for item in site.find(cst.Index)]
    keys += [entry.node.key for entry in site.find(cst.DictElement)]
    return [*names, *(site.at(key) for key in keys if type(key) is cst.SimpleString)]


def rebound_by(statement: Statement) -> frozenset[str]:
    """Return the variables that a statement replaces as a whole, rather than updates."""
    if not statement.binds or statement.defines or statement.imports:
        return statement.binds
    is_update = type(statement.node) is cst.AugAssign
    return frozenset() if is_update else statement.binds & set(map(dotted, statement.tree.targets))


def written_by(statement: Statement) -> frozenset[str]:
    """Return the variables that a statement assigns, or passes something to as in `seen.add(x)`."""
    steps = (call for call in calls_in(statement) if call.is_dropped and call.node.args)
    owners = (owner.variables for owner in map(receiver, steps) if owner)
    return statement.binds.union(*owners)


def leads_to(
    statement: Statement, variables: Iterable[str], with_block: bool = False
) -> Iterator[Statement]:
    """Yield the later statements that use the variables' values, or values derived from them.

    A variable that is assigned something else on the way no longer carries its value. With
    `with_block`, the statement's own block is searched too, such as the body of a `for`.
    """
    holders: dict[str, set[Statement] | None] = dict.fromkeys(variables)
    for later in chain(statement.inside() if with_block else (), ordering.after(statement)):
        if later.defines or not later.mentions(holders):
            continue
        used = (name for name in later.reads if name in holders)
        if any(_still_holds(name, holders[name], statement, later) for name in used):
            yield later
            for name in written_by(later):
                if (definitions := holders.setdefault(name, set())) is not None:
                    definitions.add(later)


def _still_holds(
    variable: str, carriers: set[Statement] | None, start: Statement, use: Statement
) -> bool:
    """Return True unless every path from `start` to the use assigns the variable something else."""
    definitions = definitions_reaching(variable, use)
    since = start.stop if carriers is None else min(carrier.index for carrier in carriers) + 1
    unrelated = [
        definition
        for definition in definitions
        if since <= definition.index < use.index
        and definition not in (carriers or ())
        and variable not in definition.reads
    ]
    return not definitions or unrelated != definitions
