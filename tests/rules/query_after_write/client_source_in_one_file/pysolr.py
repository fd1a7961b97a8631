class Solr:
    def __enter__(self):
        return self

    def __exit__(self, *error): ...

    def add(self, docs, commit=None):
        return self._send("update", docs)

    def search(self, q):
        return self._send("select", q)

    def _send(self, path, body): ...
