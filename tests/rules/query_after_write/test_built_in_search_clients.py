import aioboto3
import pymilvus
import pysolr
import pytest
from algoliasearch.search.client import SearchClientSync
from algoliasearch.search_client import SearchClient
from elasticsearch import AsyncElasticsearch, Elasticsearch, helpers
from meilisearch_python_sdk import AsyncClient
from moto import mock_aws
from opensearchpy import OpenSearch
from pymongo import MongoClient, ReadPreference
from pynamodb.models import Model
from qdrant_client import QdrantClient


@pytest.fixture
def es():
    return Elasticsearch("http://localhost:9200")


@pytest.fixture
def seeded(es):
    es.index(index="bees", document={})
    return es


@pytest.fixture
def refreshed(es):
    es.index(index="bees", document={})
    es.indices.refresh(index="bees")
    return es


def add_bee(client, **options):
    client.index(index="bees", document={}, **options)


class Hive:
    def __init__(self, client):
        self._client = client

    def add(self):
        self._client.index(index="bees", document={})

    def find(self):
        return self._client.search(index="bees")


def test_write_in_a_fixture(seeded):
    assert seeded.search(index="bees")  # expect: query-after-write


def test_barrier_in_a_fixture(refreshed):
    assert refreshed.search(index="bees")


def test_write_in_a_helper(es):
    add_bee(es)
    assert es.count(index="bees")  # expect: query-after-write


def test_helper_forwards_the_barrier(es):
    add_bee(es, refresh=True)
    assert es.count(index="bees")


def test_write_and_read_are_seen_through_a_thin_wrapper(es):
    hive = Hive(es)
    hive.add()
    assert hive.find()  # expect: query-after-write


def test_refresh_argument_of_unknown_value_is_trusted(es, flag):
    es.index(index="bees", document={}, refresh=flag)
    assert es.search(index="bees")


def test_other_index_and_index_management(es):
    es.indices.create(index="bees")
    es.index(index="wasps", document={})
    assert es.search(index="bees")


def test_scan_helper_may_miss_a_bulk_write(es):
    helpers.bulk(es.options(request_timeout=5), [])
    assert list(helpers.scan(es))  # expect: query-after-write


def test_get_that_is_not_real_time(es):
    helpers.bulk(es, [])
    assert es.get(index="bees", id=1, realtime=False)  # expect: query-after-write


def test_flush_is_no_barrier(es):
    es.index(index="bees", document={})
    es.indices.flush()
    assert es.search(index="bees")  # expect: query-after-write


async def test_async_elasticsearch_search_may_miss_the_write():
    async with AsyncElasticsearch() as client:
        await client.index(index="bees", document={})
        assert await client.search(index="bees")  # expect: query-after-write


def test_opensearch_lags_unless_params_ask_for_a_refresh():
    client = OpenSearch()
    client.index(index="bees", body={}, params={"refresh": "true"})
    assert client.search(index="bees")
    client.delete(index="bees", id=1)
    assert client.count(index="bees")  # expect: query-after-write


async def test_meilisearch_sdk_lags_until_its_task_is_awaited():
    async with AsyncClient("http://localhost") as client:
        index = await client.create_index("bees")
        task = await index.add_documents([{}])
        assert await index.search("")  # expect: query-after-write
        await client.wait_for_task(task.task_uid)
        assert await index.search("")


def test_algolia_lags_unless_the_write_waits_for_its_tasks():
    client = SearchClientSync("id", "key")
    client.save_objects("bees", [{}], wait_for_tasks=True)
    assert client.search_single_index("bees")
    client.save_object("bees", {})
    assert client.get_object("bees", "1")  # expect: query-after-write


def test_algolia_3_lags_unless_the_response_is_waited_for():
    index = SearchClient.create("id", "key").init_index("bees")
    index.save_object({}).wait()
    assert index.search("")
    index.save_object({})
    assert index.search("")  # expect: query-after-write


def test_solr_lags_until_a_commit():
    solr = pysolr.Solr("url")
    solr.add([{}], commitWithin=100)
    assert solr.search("*")  # expect: query-after-write
    solr.commit()
    assert solr.search("*")


def test_solr_that_always_commits():
    solr = pysolr.Solr("url", always_commit=True)
    solr.add([{}])
    assert solr.search("*")
    solr.add([{}], commit=False)
    assert solr.search("*")  # expect: query-after-write


def test_milvus_lags_unless_the_read_is_strong():
    client = pymilvus.MilvusClient("http://localhost:19530")
    client.create_collection("bees", dimension=2)
    client.insert("bees", [{}])
    assert client.query("bees", consistency_level="Strong")
    assert client.get("bees", ids=[1])  # expect: query-after-write


def test_milvus_on_a_local_file_does_not_lag(tmp_path):
    client = pymilvus.MilvusClient(str(tmp_path / "bees.db"))
    client.create_collection("bees", dimension=2)
    client.insert("bees", [{}])
    assert client.query("bees")


def test_milvus_of_unknown_level():
    client = pymilvus.MilvusClient("http://localhost:19530")
    client.insert("bees", [{}])
    assert client.query("bees")


async def test_aioboto3_query_of_an_index_may_miss_the_write():
    async with aioboto3.Session().resource("dynamodb") as dynamo:
        table = await dynamo.Table("bees")
        await table.put_item(Item={})
        assert await table.query(IndexName="by_hive")  # expect: query-after-write


class Bee(Model):
    pass


def test_pynamodb_get_lags_unless_it_is_consistent():
    Bee("b1").save()
    assert Bee.get("b1", consistent_read=True)
    assert Bee.get("b1")  # expect: query-after-write


@mock_aws
def test_pynamodb_under_moto_does_not_lag():
    Bee("b1").save()
    assert Bee.get("b1")


def test_qdrant_lags_after_upload_points_but_not_after_upsert():
    client = QdrantClient(url="http://localhost:6333")
    client.upsert("bees", points=[])
    assert client.count("bees")
    client.upload_points("bees", points=[])
    assert client.count("bees")  # expect: query-after-write


def test_qdrant_in_memory_does_not_lag():
    client = QdrantClient(":memory:")
    client.upsert("bees", points=[], wait=False)
    assert client.count("bees")


def test_mongo_lags_only_on_a_secondary():
    bees = MongoClient().apiary.bees
    bees.insert_one({})
    assert bees.find_one({})
    assert bees.with_options(read_preference=ReadPreference.SECONDARY).find_one({})  # expect: query-after-write
