from elasticsearch import Elasticsearch


def connect():
    return Elasticsearch("http://localhost:9200")
