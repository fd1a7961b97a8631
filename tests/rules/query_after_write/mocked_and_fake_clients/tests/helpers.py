import boto3
from elasticsearch import Elasticsearch

from test_pantry import go_offline


def check_round_trip(es: Elasticsearch):
    es.index(index="jars", document={})
    assert es.count(index="jars")["count"] == 1  # expect: query-after-write


def check_table_that_the_caller_may_mock():
    jars = boto3.resource("dynamodb").Table("jars")
    jars.put_item(Item={})
    assert jars.scan()["Items"]
