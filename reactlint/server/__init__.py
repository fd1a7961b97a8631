"""The language server. It lints the editor's buffer, and reads every other file from disk."""

import os
import sys
from collections.abc import Callable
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
from reactlint.run.discovery import is_wanted
from reactlint.server.document import LintedDocument

_WATCHED = ("**/*.{py,pyi,toml,ini,cfg}", f"**/{FILE_NAME}", "**/*baseline*.json")


class Server(LanguageServer):
    def __init__(self, load_plugins: bool) -> None:
        # Whole texts: pygls would apply a partial change by lines that also end at form feeds.
        super().__init__(
            "reactlint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full
        )
        self.engine = Engine(Options(cache=False, load_plugins=load_plugins))
        self.linted: dict[str, LintedDocument] = {}
        self._problems: dict[str, tuple[str, ...]] = {}

    def lint(self, uri: str) -> None:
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
        """Not every editor reports changed files, so each run looks for itself."""
        engine = self.engine
        engine.layouts = Layouts(engine.options)
        if not is_wanted(path, engine.layouts):
            return ()
        engine.forget_changed_projects()
        result = engine.lint_text(path, text)
        findings = Baselines(engine.options, engine.layouts).unknown(result)
        rules = engine.catalogue(engine.layouts.of(path).settings).rules
        self.linted[uri] = LintedDocument(
            uri, path, text, findings, rules, self.workspace.position_codec
        )
        return result.errors

    def lint_all(self) -> None:
        for document in list(self.workspace.text_documents.values()):
            self.lint(document.uri)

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


def _edited(server: Server, params: Any) -> None:
    server.lint(params.text_document.uri)


def _files_changed(server: Server, _: Any) -> None:
    server.lint_all()


def _closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.linted.pop(params.text_document.uri, None)
    server.publish(params.text_document.uri)


def _code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, only = server.linted.get(params.text_document.uri), params.context.only
    is_wanted_kind = only is None or types.CodeActionKind.QuickFix in only
    return document.actions(params.range) if document and is_wanted_kind else []


def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    document = server.linted.get(params.text_document.uri)
    return document.hover(params.position) if document else None


_HANDLERS: dict[str, Callable[[Server, Any], object]] = {
    types.INITIALIZE: _initialize,
    types.INITIALIZED: _initialized,
    types.TEXT_DOCUMENT_DID_OPEN: _edited,
    types.TEXT_DOCUMENT_DID_CHANGE: _edited,
    types.TEXT_DOCUMENT_DID_SAVE: _files_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _files_changed,
    types.TEXT_DOCUMENT_DID_CLOSE: _closed,
    types.TEXT_DOCUMENT_HOVER: _hover,
}


def serve(load_plugins: bool) -> None:
    server = Server(load_plugins)
    for method, handler in _HANDLERS.items():
        server.feature(method)(partial(handler, server))
    quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(partial(_code_actions, server))
    # pygls closes its output when it ends.
    protocol_output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    with redirect_stdout(sys.stderr):  # A plugin's `print` must not reach the protocol.
        server.start_io(sys.stdin.buffer, protocol_output)
