"""A write is missed, and a barrier helps, only in its own index, table or collection."""

import uuid

import meilisearch
import pytest
from algoliasearch.search.client import SearchClientSync
from elasticsearch import Elasticsearch
from pymilvus import Collection, CollectionSchema, MilvusClient
from pymongo import MongoClient
from qdrant_client import QdrantClient

TEXT = [{"$search": {"text": {"query": "a"}}}]


@pytest.fixture
def es():
    return Elasticsearch("http://localhost:9200")


@pytest.fixture
def name():
    return f"films-{uuid.uuid4()}"


@pytest.fixture
def seeded(es, name):
    es.index(index=name, document={})
    return es


def test_name_from_a_fixture(seeded, name):
    assert seeded.count(index=name)["count"] == 1  # expect: query-after-write


def test_the_same_write_is_not_reported_again(seeded, name):
    assert seeded.search(index=name)["hits"]["hits"]


def test_names_that_cannot_be_compared(es, name, other):
    es.index(index=name, document={})
    assert es.count(index=other)["count"] == 0


def test_same_f_string_names_the_same_index(es, name):
    es.index(index=f"{name}-new", document={})
    assert es.count(index=f"{name}-new")["count"] == 1  # expect: query-after-write


def test_read_of_many_indexes(es):
    es.index(index="films", document={})
    assert es.count(index="fil*")["count"] == 1  # expect: query-after-write


@pytest.mark.parametrize("index", ["films"])
def test_barrier_that_may_cover_it(es, index):
    es.index(index="films", document={})
    es.indices.refresh(index=index)
    assert es.count(index="films")["count"] == 1
    es.index(index="films", document={})
    es.indices.refresh(index="_all")
    assert es.count(index="films")["count"] == 2
    es.index(index="films", document={})
    es.indices.refresh(index=["actors", "films"])
    assert es.count(index="films")["count"] == 3


def test_refreshing_write_to_another_index(es):
    es.index(index="films", document={})
    es.index(index="actors", document={}, refresh=True)
    assert es.count(index="films")["count"] == 1  # expect: query-after-write


def test_write_in_another_branch_cannot_be_missed(es, is_writer):
    if is_writer:
        es.index(index="films", document={})
    else:
        assert es.count(index="films")["count"] == 0


def test_collection_by_position_and_keyword(url):
    client = QdrantClient(url)
    client.upload_points("drafts", [])
    client.upsert("published", [])
    assert client.count(collection_name="drafts").count  # expect: query-after-write


def test_later_update_that_waits(url):
    client = QdrantClient(url)
    client.upload_points("drafts", [])
    client.create_payload_index("drafts", "year")
    assert client.count("drafts").count
    client.upsert("drafts", [], wait=False)
    assert client.count("drafts").count  # expect: query-after-write


def test_collection_by_item_and_attribute(url):
    shop = MongoClient(url).shop
    shop["audit"].insert_one({})
    assert list(shop.get_collection("films").aggregate(TEXT))
    shop["films"].insert_one({})
    assert list(shop.films.aggregate([{"$match": {"$text": {"$search": "a"}}}]))
    assert list(shop.films.aggregate(TEXT))  # expect: query-after-write


def test_milvus_read_lags_only_in_the_written_collection(fields):
    client = MilvusClient("http://localhost:19530")
    client.create_collection("drafts", dimension=2)
    client.insert("drafts", [])
    assert client.query("published") == []
    films = Collection("films", schema=CollectionSchema(fields))
    films.insert([])
    assert films.query("id > 0")  # expect: query-after-write


def test_algolia_read_of_another_index_is_left_alone():
    client = SearchClientSync("id", "key")
    client.save_object("drafts", {})
    assert client.search_single_index("published").hits == []


def test_task_of_an_earlier_write(url):
    films = meilisearch.Client(url).index("films")
    first = films.add_documents([])
    films.update_documents([])
    films.wait_for_task(first.task_uid)
    assert films.search("")["hits"]  # expect: query-after-write


def test_task_is_waited_for_on_another_index(url):
    client = meilisearch.Client(url)
    task = client.index("films").add_documents([])
    client.index("actors").wait_for_task(task.task_uid)
    assert client.index("films").search("")["hits"]


def test_documents_and_settings_are_apart(url):
    films = meilisearch.Client(url).index("films")
    films.add_documents([])
    assert films.get_stop_words() == []
    films.update_stop_words(["a"])
    assert films.get_stop_words() == ["a"]  # expect: query-after-write
