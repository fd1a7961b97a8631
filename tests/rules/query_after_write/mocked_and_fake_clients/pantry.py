from elasticsearch import Elasticsearch


class Pantry:
    def __init__(self):
        self.client = Elasticsearch("http://localhost:9200")

    def stock(self, jar):
        self.client.index(index="jars", document=jar)

    def jars(self):
        return self._ask()["hits"]["hits"]

    def _ask(self):
        answer = self.client.search(index="jars")
        assert answer["hits"]
        return answer
