"""Just enough of an editor to speak to `reactlint server` over its standard streams."""

import json
import subprocess
from itertools import count


class Editor:
    def __init__(self, command, root, options=None):
        self.process = subprocess.Popen(
            [*command, "server"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.root, self.messages, self._numbers = root, [], count(1)
        self.request(
            "initialize",
            processId=None,
            rootUri=root.as_uri(),
            capabilities={},
            initializationOptions=options,
        )
        self.notify("initialized")

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self, wanted):
        while True:
            headers = dict(
                line.split(b": ")
                for line in iter(lambda: self.process.stdout.readline().strip(), b"")
            )
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if wanted(message):
                return message
            self.messages.append(message)

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        number = next(self._numbers)
        self._send(id=number, method=method, params=params or None)
        return self._receive(lambda message: message.get("id") == number)["result"]

    def diagnostics(self):
        return self._receive(
            lambda message: message.get("method") == "textDocument/publishDiagnostics"
        )["params"]["diagnostics"]

    def document(self, name):
        return {"uri": (self.root / name).as_uri()}

    def open(self, name, text):
        self.notify(
            "textDocument/didOpen",
            textDocument={
                **self.document(name),
                "languageId": "python",
                "version": 0,
                "text": text,
            },
        )
        return self.diagnostics()

    def change(self, name, text):
        document = {**self.document(name), "version": next(self._numbers)}
        self.notify(
            "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
        )
        return self.diagnostics()

    def report_change(self, path):
        """Say that a file has changed on disk, and return the next diagnostics."""
        self.notify("workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": 2}])
        return self.diagnostics()

    def close(self):
        self.request("shutdown")
        self._send(method="exit")
        self.process.communicate(timeout=30)
        return self.process.returncode
