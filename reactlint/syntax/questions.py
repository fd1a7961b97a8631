"""Answers questions about an imported module, so that findings need not depend on all its text.

Each answer is a string, and is recorded as a `Dependency`. After an edit the cache asks the same
questions again, and keeps the findings for which no answer has changed. Any other way of reading
the module depends on the whole file.
"""

from collections.abc import Callable

from reactlint.base.files import UnreadableSource, decode
from reactlint.base.inputs import Dependency, digest
from reactlint.base.query import query
from reactlint.config.project import Project
from reactlint.syntax.outline import OutlinedModule
from reactlint.syntax.source import SEARCHES, joined
from reactlint.syntax.tree import Module, Scope, Statement, only_statement, statement_among


class ImportedModule(OutlinedModule):
    """A module that records what is read of it. It is outlined only if an answer needs that."""

    def __init__(self, path: str, text: str, project: Project, content: str) -> None:
        super().__init__(path, text, project, folded=True)
        self.content = content
        """The digest of the file."""

    def _record(self, question: str = "", argument: str = "") -> None:
        if self.project.records_dependencies:
            _ask(self, question, argument)

    def _search(self, question: str, argument: str) -> str:
        return _ask(self, question, argument)


def modules_imported_by(module: Module) -> list[str]:
    """Return the modules that a module imports, also inside functions, as in `..shop.kiln`."""
    return _ask(module, "imported modules", "").split()


def names_imported_from(module: Module, source: str) -> list[str]:
    """Return the names that a module imports from one of `modules_imported_by`."""
    return _ask(module, "imported names", source).split()


def file_may_hold(project: Project, path: str, text: str) -> bool:
    """Return False if a file, which need not be Python, certainly lacks a text.

    Findings then survive every edit to the file that does not add the text.
    """
    data, content = project.inputs.read(path)
    try:
        return ImportedModule(path, decode(data)[0], project, content).has_text(text)
    except UnreadableSource:
        project.depend_on(path)
        return True


def async_names_in(module: Module) -> frozenset[str]:
    """Return the names of a module's async functions, except those inside a folded function."""
    return frozenset(_ask(module, "async names", "").split())


def method_names_in(module: Module) -> frozenset[str]:
    """Return the names of a module's methods, except those inside a folded function."""
    return frozenset(_ask(module, "method names", "").split())


def one_line_functions_with(module: Module, word: str) -> frozenset[str]:
    """Return the names of the functions whose only statement holds a word.

    The name of a function around such a function is included, because it may return it.
    """
    return frozenset(_ask(module, "one-line functions with word", word).split())


def first_damage(module: Module) -> tuple[int, str] | None:
    """Return the line and the problem of the first statement that could not be outlined."""
    line, _, problem = _ask(module, "damage", "").partition(" ")
    return (int(line), problem) if line else None


def answer(module: Module, question: str, argument: str) -> str:
    """Return the answer to a question from the module's text, and record nothing."""
    if question in SEARCHES:
        return SEARCHES[question](module._source, argument)
    return _ANSWERS[question](module, argument)


@query()
def _ask(module: Module, question: str, argument: str) -> str:
    """Return the answer to a question, and record it as a dependency if the module is imported."""
    if not isinstance(module, ImportedModule):
        return answer(module, question, argument)
    known, key = module.project.known_answers, (module.content, question, argument)
    if key not in known:
        known[key] = answer(module, question, argument) if question else ""
    module.project.record(Dependency(module.path, *key, known[key]))
    return known[key]


def _outline(module: Module, _: str) -> str:
    """Return a digest of the statements outside folded functions, and of how they are nested."""
    if module._outline.damage:
        return _digest_of(module._source.text)
    rows = [
        (statement.text, statement.stop, bool(statement.defines and statement.defines.folded_end))
        for statement in module._outline.statements
    ]
    return _digest_of(repr(rows))


def _body(module: Module, index: str) -> str:
    """Return a digest of the folded function whose header stands at an index of the outline."""
    for header in module._outline.statements[int(index) : int(index) + 1]:
        if (function := header.defines) and function.folded_end:
            # A statement with a stray bracket may run past the end of its function.
            end = max([function.folded_end, *(last.end for last in function._unfolded[-1:])])
            return _digest_of(module._source.text[header.end : end])
    return ""


def _bodies_with_word(module: Module, word: str) -> str:
    functions = map(module._folded_function_at, module._source.offsets_of(word))
    return joined(
        str(function.header.index) for function in functions if function and function.header
    )


def _statements_with(module: Module, word: str) -> list[Statement]:
    offsets = module._source.offsets_of(word)
    return [statement_among(module._outline.statements, offset) for offset in offsets]


def _one_line_functions_with(module: Module, word: str) -> str:
    scopes = {statement.scope for statement in _statements_with(module, word)}
    short = (scope for scope in scopes if scope.is_function and only_statement(scope._statements))
    with_parents = (scope for function in short for scope in (function, function.parent))
    return joined(scope.name for scope in with_parents if scope and scope.is_function)


@query()
def _imports(module: Module) -> dict[str, list[str]]:
    """Return the names that are imported from each module. `import a.b` imports none."""
    names: dict[str, list[str]] = {}
    for statement in _statements_with(module, "import"):
        for found in statement.imports:
            names.setdefault("." * found.level + found.module, []).append(found.member)
    return names


def _imported_modules(module: Module, _: str) -> str:
    return joined(_imports(module))


def _imported_names(module: Module, source: str) -> str:
    return joined(_imports(module).get(source, ()))


def _damage(module: Module, _: str) -> str:
    for statement, problem in module._outline.damage:
        return f"{module._source.position(statement.start)[0]} {problem}"
    return ""


def _functions(module: Module) -> list[Scope]:
    scopes = (statement.defines for statement in module._outline.statements)
    return [scope for scope in scopes if scope and scope.is_function]


def _async_names(module: Module, _: str) -> str:
    return joined(function.name for function in _functions(module) if function.is_async)


def _method_names(module: Module, _: str) -> str:
    return joined(
        function.name
        for function in _functions(module)
        if function.parent and function.parent.is_class
    )


def _aliases(module: Module, names: str) -> str:
    return joined(module._aliases_of(names.split()))


def _digest_of(text: str) -> str:
    return digest(text.encode("utf-8", "surrogatepass"))


_ANSWERS: dict[str, Callable[[Module, str], str]] = {
    "outline": _outline,
    "body": _body,
    "bodies with word": _bodies_with_word,
    "one-line functions with word": _one_line_functions_with,
    "aliases": _aliases,
    "imported modules": _imported_modules,
    "imported names": _imported_names,
    "async names": _async_names,
    "method names": _method_names,
    "damage": _damage,
}
