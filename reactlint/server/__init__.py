"""The language server. It lints the editor's buffer, and reads every other file from disk."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from reactlint import __version__
from reactlint.base.errors import ReactlintError
from reactlint.config.layout import Layouts
from reactlint.config.settings import Options
from reactlint.engine.linter import Engine
from reactlint.run.baseline import FILE_NAME, Baselines
from reactlint.run.discovery import Discovery
from reactlint.run.fixing import fix_text
from reactlint.run.notes import notes_of
from reactlint.server.document import LintedDocument

_WATCHED = ("**/*.{py,pyi,toml,ini,cfg}", f"**/{FILE_NAME}", "**/*baseline*.json")
_FIX_ALL = "source.fixAll.reactlint"
_DEBOUNCE_SECONDS = 0.05


class Server(LanguageServer):
    def __init__(self, options: Options) -> None:
        # Ask for whole texts. pygls misplaces a partial change, as it also ends lines at form
        # feeds.
        super().__init__(
            "reactlint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full
        )
        self.engine = Engine(options._replace(cache=False))
        self.linted: dict[str, LintedDocument] = {}
        self._problems: dict[str, tuple[str, ...]] = {}
        self._logged: set[str] = set()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self.was_shut_down = False

    def lint_soon(self, uri: str) -> None:
        """Lint the document after a short pause, so that a burst of edits causes one run."""
        self.cancel_lint(uri)
        loop = asyncio.get_running_loop()
        self._timers[uri] = loop.call_later(_DEBOUNCE_SECONDS, self.lint, uri)

    def cancel_lint(self, uri: str) -> None:
        if timer := self._timers.pop(uri, None):
            timer.cancel()

    def current(self, uri: str) -> LintedDocument | None:
        """Return the document with up-to-date findings, linting it now if a run is pending."""
        if uri in self._timers:
            self.lint(uri)
        return self.linted.get(uri)

    def lint(self, uri: str) -> None:
        """Lint the document, publish its diagnostics, and show any errors that are new."""
        self.cancel_lint(uri)
        document = self.workspace.get_text_document(uri)
        self.linted.pop(uri, None)
        path = to_fs_path(uri) if uri.startswith("file:") else None
        try:
            problems = self._lint(uri, os.path.abspath(path), document.source) if path else ()
        except ReactlintError as error:
            problems = (str(error),)
        for problem in problems if problems != self._problems.get(uri) else ():
            self.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, f"reactlint: {problem}")
            )
        self._problems[uri] = problems
        self.publish(uri, document.version)

    def _lint(self, uri: str, path: str, text: str) -> tuple[str, ...]:
        """Lint the text, store its findings, and return the errors of the run."""
        engine = self.engine
        # Not every editor reports changed files, so each run reads the settings again.
        engine.layouts = Layouts(engine.options)
        notes: list[str] = []
        is_wanted = Discovery(engine.layouts, notes).wants(path)
        self._log(notes)
        if not is_wanted:
            return ()
        engine.forget_changed_projects()
        result = engine.lint_text(path, text)
        findings = Baselines(engine.options, engine.layouts).unknown(result)
        layout = engine.layouts.of(path)
        rules = engine.catalogue(layout.settings).rules
        self.linted[uri] = LintedDocument(
            uri, path, text, findings, rules, self.workspace.position_codec
        )
        self._log(notes_of([result]))
        if prefix := layout.environment.prefix:
            self._log([f"Environment: {prefix}"], types.MessageType.Info)
        return result.errors

    def _log(
        self, notes: Iterable[str], kind: types.MessageType = types.MessageType.Warning
    ) -> None:
        for note in notes:
            if note not in self._logged:
                self._logged.add(note)
                self.window_log_message(types.LogMessageParams(kind, note))

    def fix_all(self, document: LintedDocument) -> list[types.CodeAction]:
        """Return an action that does what `--fix` would, or no action if nothing would change."""
        if not document.has_safe_fix:
            return []
        reported = Baselines(self.engine.options, self.engine.layouts).unknown
        _, fixed, count = fix_text(self.engine, document.path, document.text, reported)
        edit = document.edit_to(fixed)
        return (
            [types.CodeAction("Apply reactlint's safe fixes", _FIX_ALL, edit=edit)] if count else []
        )

    def publish(self, uri: str, version: int | None = None) -> None:
        diagnostics = self.linted[uri].diagnostics() if uri in self.linted else []
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, version)
        )


def _initialize(server: Server, params: types.InitializeParams) -> None:
    given: Any = params.initialization_options
    if isinstance(given, dict) and given.get("loadPlugins") is True:
        server.engine = Engine(server.engine.options._replace(load_plugins=True))


def _initialized(server: Server, _: types.InitializedParams) -> None:
    workspace = server.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if watching and watching.dynamic_registration:
        watchers = [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))


def _opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.lint(params.text_document.uri)


def _edited(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    server.lint_soon(params.text_document.uri)


def _files_changed(server: Server, _: Any) -> None:
    for document in server.workspace.text_documents.values():
        server.lint_soon(document.uri)


def _closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.cancel_lint(params.text_document.uri)
    server.linted.pop(params.text_document.uri, None)
    server.publish(params.text_document.uri)


def _code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, only = server.current(params.text_document.uri), params.context.only
    actions = []
    if document and (only is None or types.CodeActionKind.QuickFix in only):
        actions += document.actions(params.range)
    if document and any(kind in ("source", "source.fixAll", _FIX_ALL) for kind in only or ()):
        actions += server.fix_all(document)
    return actions


def _shut_down(server: Server, _: None) -> None:
    server.was_shut_down = True
    for document in server.workspace.text_documents.values():
        server.cancel_lint(document.uri)


def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    document = server.current(params.text_document.uri)
    return document.hover(params.position) if document else None


_HANDLERS: dict[str, Callable[[Server, Any], object]] = {
    types.INITIALIZE: _initialize,
    types.INITIALIZED: _initialized,
    types.TEXT_DOCUMENT_DID_OPEN: _opened,
    types.TEXT_DOCUMENT_DID_CHANGE: _edited,
    types.TEXT_DOCUMENT_DID_SAVE: _files_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _files_changed,
    types.TEXT_DOCUMENT_DID_CLOSE: _closed,
    types.TEXT_DOCUMENT_HOVER: _hover,
    types.SHUTDOWN: _shut_down,
}


def serve(options: Options) -> int:
    """Run the server and return its exit code.

    The protocol requires 1 unless the editor asked for a shutdown.
    """
    server = Server(options)
    for method, handler in _HANDLERS.items():
        server.feature(method)(partial(handler, server))
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix, _FIX_ALL])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(partial(_code_actions, server))
    # pygls closes its output when it ends.
    protocol_output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    with redirect_stdout(sys.stderr):  # A plugin's `print` must not reach the protocol.
        server.start_io(sys.stdin.buffer, protocol_output)
    return 0 if server.was_shut_down else 1
