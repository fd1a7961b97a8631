"""Lint the current folder, then relint it with each of some predicates switched off.

The primer runs this in a process of its own, because it patches the build that it imports.
"""

import importlib
import inspect
import json
import os
import re
import signal
import sys
import time
from pathlib import Path
from types import FunctionType

import grimp

sys.path.insert(0, sys.argv[1])

from reactlint.base.query import Limit
from reactlint.base.tuning import relax_garbage_collector
from reactlint.config.settings import Options
from reactlint.engine.catalogue import built_in_rules
from reactlint.run.runner import Run


class EndlessLoop(BaseException):
    """A forced answer kept a loop going. The engine would catch an ordinary exception."""


class Predicate:
    """A function that returns a bool or an optional value, and whose answer can be forced."""

    def __init__(self, function, forced_answer):
        self.module = function.__module__
        self.name = f"{self.module.removeprefix('reactlint.')}:{function.__qualname__}"
        self.forced_answer = forced_answer
        self.is_forced = False
        # A remembered answer carries the limits that it passed. Posing as a limit thus marks
        # every file that depends on this predicate, even one that does not call it again.
        self.marker = Limit(0, self.name)
        self._original = FunctionType(
            function.__code__, function.__globals__, None, function.__defaults__
        )
        self._original.__kwdefaults__ = function.__kwdefaults__
        # Replacing the code reaches every reference, also those in decorators and in tables.
        alias = f"_predicate_{id(self)}"
        function.__globals__[alias] = self
        function.__code__ = eval(f"lambda *args, **kwargs: {alias}(*args, **kwargs)").__code__

    def __call__(self, /, *args, **kwargs):
        if self.is_forced:
            return self.forced_answer
        answer = self._original(*args, **kwargs)
        if (answer if self.forced_answer is None else bool(answer)) is not self.forced_answer:
            self.marker.is_passed_by(1)
        return answer


def functions_in(namespace, module_name):
    """Yield the functions, methods and properties that the module defines, undecorated."""
    for value in list(vars(namespace).values()):
        if not inspect.isclass(value):
            getter = getattr(value, "fget", None) or getattr(value, "func", value)
            function = inspect.unwrap(getter)
            is_own = inspect.isfunction(function) and function.__module__ == module_name
            if is_own and not function.__closure__:
                yield function
        elif inspect.ismodule(namespace) and value.__module__ == module_name:
            yield from functions_in(value, module_name)


def possible_answers(function):
    """Return the answers that the function can be forced to give, keyed by their truth."""
    annotation = inspect.formatannotation(function.__annotations__.get("return")).strip("'")
    if annotation == "bool":
        return {False: False, True: True}
    return {False: None} if re.search(r"^(typing\.)?Optional\[|\| None$", annotation) else {}


def functions_named_by(target, graph):
    """Return the predicates of `package`, `module` or `module:function`."""
    path, _, name = target.partition(":")
    top = f"reactlint.{path.removeprefix('reactlint.')}"
    if top not in graph.modules:
        raise SystemExit(f"there is no module {path}")
    functions = [
        function
        for module in sorted({top, *graph.find_descendants(top)})
        for function in functions_in(importlib.import_module(module), module)
        if name in ("", function.__qualname__) and possible_answers(function)
    ]
    if not functions:
        raise SystemExit(f"{target} names no function that returns `bool` or `... | None`")
    return functions


def rules_using(module, graph):
    """Return the rules that are defined in the module or import it, directly or not."""
    users = {module, *graph.find_downstream_modules(module)}
    return {rule for rule in built_in_rules() if rule.check and rule.check.__module__ in users}


def lint(paths, rules):
    """Return each file's result, from an engine that remembers nothing of earlier runs."""
    engine = Run(Options(select=tuple(rule.code for rule in rules), load_plugins=False)).engine
    return [engine.lint_bytes(path, Path(path).read_bytes()) for path in paths]


def findings_in(results, rules):
    codes = {rule.code for rule in rules}
    return {
        (os.path.relpath(found.path), found.line, found.code, found.span.source_line.strip())
        for result in results
        for found in result.findings
        if found.code in codes
    }


def errors_in(results):
    return [
        f"{os.path.relpath(result.path)}: {error}" for result in results for error in result.errors
    ]


def lint_with_forced(predicate, paths, rules, cpu_seconds):
    """Return the results with the predicate forced. Raise EndlessLoop after that much CPU time."""

    def interrupt(*_):
        raise EndlessLoop

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    predicate.is_forced = True
    try:
        return lint(paths, rules)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        predicate.is_forced = False


def trial(predicate, normal_results, rules, selected, cpu_seconds):
    """Return what changes when the predicate is forced, in the files where that can matter."""
    before = [result for result in normal_results if str(predicate.marker) in result.limits]
    # A rule hides the findings of those that yield to it, here as in the normal run.
    rival_codes = {code for rule in rules for code in rule.yields_to}
    rivals = {rule for rule in selected if rule.code in rival_codes}
    paths = [result.path for result in before]
    try:
        after = lint_with_forced(predicate, paths, rules | rivals, cpu_seconds)
    except EndlessLoop:
        return {"files": len(before), "gained": [], "lost": [], "crashes": ["an endless loop"]}
    old, new = findings_in(before, rules), findings_in(after, rules)
    return {
        "files": len(before),
        "gained": sorted(new - old),
        "lost": sorted(old - new),
        "crashes": errors_in(after),
    }


def main(targets, force, select=("",)):
    relax_garbage_collector()
    graph = grimp.build_graph("reactlint", cache_dir=None)
    functions = [function for target in targets for function in functions_named_by(target, graph)]
    allowed = {rule for rule in built_in_rules() if rule.code.startswith(tuple(select))}
    rules_of = {
        Predicate(function, answers[force]): rules_using(function.__module__, graph) & allowed
        for function in dict.fromkeys(functions)
        if force in (answers := possible_answers(function))
    }
    selected = set().union(*rules_of.values())
    if not selected:
        raise SystemExit(f"no selected rule uses such a predicate of {', '.join(targets)}")
    normal = lint(Run(Options()).discovery.find(["."], False), selected)
    cpu_seconds = 1 + 3 * time.process_time()
    trials = {
        predicate.name: trial(predicate, normal, rules, selected, cpu_seconds)
        for predicate, rules in rules_of.items()
    }
    print(json.dumps([trials, errors_in(normal)]), flush=True)
    os._exit(0)  # Freeing the nodes one by one is slow.


if __name__ == "__main__":
    main(**json.loads(sys.argv[2]))
