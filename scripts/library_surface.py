"""Describe what a library's functions return, by reactlint's own model of its source."""

import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

from reactlint.analysis.awaitables import must_be_awaited
from reactlint.inference import calls, infer, libraries, members, modules
from reactlint.inference.naming import resolve
from reactlint.inference.values import Kind, Value
from reactlint.syntax.bindings import bindings

PROTOCOL = "__aenter__ __await__ __call__ __enter__ __getattr__ __getitem__ __truediv__".split()
WORDS = {Kind.FUTURE: "future", Kind.TASK: "task", Kind.DUAL: "dual", Kind.CONTEXT: "context"}
RECEIVER = "<receiver>"


class Surface:
    """A library's public API. `table` maps each module and class to its members' descriptions."""

    def __init__(self, package, public_modules, user):
        self.package, self._user = package, user
        self.table, self.aliases = {}, {}
        self.classes = {}  # By their names in the table.
        self._names = {}  # From a class's name in the source to its name in the table.
        exported = [export for module in public_modules for export in self._exports(module)]
        for module, name, value in exported:
            if self._is_own_class(value) and value.name not in self._names:
                self._add_class(f"{module}.{name}", value)
        for module, name, value in exported:
            self._add_export(module, name, value)
        while waiting := [name for name in self.classes if name not in self.table]:
            self.table |= {name: dict(self._members(name)) for name in waiting}

    def _exports(self, name):
        module = import_module(name)
        listed = getattr(module, "__all__", ())
        for member in sorted(public([*dir(module), *listed])):
            value = resolve(f"{name}.{member}", self._user)
            homes = (value.name, f"{getattr(getattr(module, member), '__module__', '')}.")
            is_meant = member in listed or any(home.startswith(f"{name}.") for home in homes)
            is_sync_twin = self.package == "redis" and ".asyncio" not in value.name
            if is_meant and not is_sync_twin and value.kind is not Kind.MODULE:
                yield name, member, value

    def _is_own_class(self, value):
        is_own = value.kind is Kind.CLASS and value.name.startswith(f"{self.package}.")
        return is_own and not members.is_instance(value, "builtins.Exception")

    def _add_class(self, name, cls):
        self._names[cls.name], self.classes[name] = name, cls

    def _add_export(self, module, name, value):
        result = calls.result_of_call(value, None)
        if result.kind is Kind.COLLECTION and len(result.items) == 2:
            # A pair of channel ends, as a class whose members are its positions.
            pair = f"{module}.{name.title().replace('_', '')}Pair"
            ends = enumerate(result.items)
            self.table[pair] = {str(position): self._describe(item()) for position, item in ends}
            self.table.setdefault(module, {})[name] = pair
        elif value.kind is not Kind.CLASS:
            self.table.setdefault(module, {})[name] = self._call(module, name, value)
        elif value.name in self._names:
            self.aliases[f"{module}.{name}"] = self.aliases[value.name] = self._names[value.name]
            if not libraries.is_class_name(name):
                self.table.setdefault(module, {})[name] = self._names[value.name]

    def _members(self, owner):
        cls = self.classes[owner]
        instance = Value(Kind.INSTANCE, RECEIVER, cls.scope)
        defined = (name for scope in scopes_of(cls) for name in bindings(scope))
        names = public([*dir(loaded(owner)), *defined])
        for name in sorted(
            names.union(method for method in PROTOCOL if members.defines(cls, method))
        ):
            member = members.member(instance, name)
            is_callable = member.kind in (Kind.FUNCTION, Kind.CALLABLE, Kind.UNION)
            if name == "__await__":
                yield name, self._describe(infer.awaited(instance)).replace("unknown", "self")
            elif name == "__getattr__":
                yield name, f"property {self._call(owner, name, member)}"
            elif is_callable or kind_at_run_time(owner, name):
                yield name, self._call(owner, name, member)
            else:
                yield name, f"property {self._describe(member)}"

    def _call(self, owner, name, function):
        """Describe what a call returns. The imported function shows whether it is async."""
        description = self._describe(calls.result_of_call(function, None))
        first, _, rest = description.partition(" ")
        if kind := kind_at_run_time(owner, name):
            return f"{kind} {rest if first == 'awaitable' else 'unknown'}"
        return description

    def _describe(self, value, depth=3):
        """Return the value's description, in the words that `inference.libraries` reads."""
        if not depth:
            return "unknown"
        if value.name == RECEIVER:
            return "self"
        is_instance = value.kind is Kind.INSTANCE
        if must_be_awaited(value) and value.kind is not Kind.FUTURE:
            result = infer.entered(value) if is_instance else value.within()
            return f"awaitable {self._describe(result, depth - 1)}"
        if value.kind in WORDS:
            return f"{WORDS[value.kind]} {self._describe(value.within(), depth - 1)}"
        if is_instance and (name := self._name_of(members.class_of(value))):
            return name
        inside = infer.entered(value) if members.defines(value, "__aenter__") else value
        if inside.name != value.name:
            return f"context {self._describe(inside, depth - 1)}"
        if value.kind is Kind.COLLECTION and value.name != "dict" and not value.items:
            return f"collection {self._describe(value.within(), depth - 1)}"
        return "plain" if value.kind in (Kind.PLAIN, Kind.NONE) else "unknown"

    def _name_of(self, cls):
        """Return the class's name in the table, or None.

        A class that is not exported is added once it is a result and has something to await.
        """
        if cls.name not in self._names and self._is_own_class(cls) and is_real(cls):
            statements = (statement for scope in scopes_of(cls) for statement in scope.statements)
            methods = [
                header.defines.name for header in statements if header.defines and header.is_async
            ]
            if public(methods) or members.defines(cls, "__await__", "__call__"):
                self._add_class(cls.name, cls)
        return self._names.get(cls.name)

    def ancestors(self, owner):
        """Return the base classes, nearest first, by their names in the table if they have one."""
        lineage = members.lineage(self.classes[owner].scope) if owner in self.classes else []
        return [self._names.get(base.name, base.name) for base in lineage[1:]]

    def modules_redefining(self, dotted_name):
        """Yield the public submodules that define something else under this name's last part."""
        owner, _, name = dotted_name.rpartition(".")
        project = self._user.project
        for path in Path(project.layout.root, *owner.split(".")).rglob("*.py") if owner else ():
            module = modules.module_at(project, str(path))
            rivals = [
                binder.defines for binder in bindings(module.scope).get(name, ()) if binder.defines
            ]
            is_public = "/_" not in str(path.with_suffix("")).removesuffix("/__init__")
            if is_public and rivals and resolve(dotted_name, self._user).scope not in rivals:
                yield modules.module_name(project, str(path))


def public(names):
    return {name for name in names if name.isidentifier() and name[0] != "_"}


def scopes_of(cls):
    return [ancestor.scope for ancestor in members.lineage(cls.scope) if ancestor.scope]


def is_real(cls):
    """Return False for the abstract classes in Motor's stubs, from which it makes real ones."""
    return loaded(cls.name) is not None and not cls.name.startswith("motor.core.Agnostic")


def loaded(name):
    """Return the imported object of this name, or None if only a type checker sees it."""
    try:
        return pkgutil.resolve_name(name)
    except AttributeError:
        return None


def kind_at_run_time(owner, name):
    function = getattr(loaded(owner), name, None)
    if inspect.iscoroutinefunction(function):
        return "coroutine"
    # Motor's stubs say `async def` of methods that start their work in a thread.
    return "future" if getattr(function, "is_async_method", None) is True else None
