"""Barriers in options, flags, context managers, decorators and calls that cannot be seen into."""

import contextlib
import functools

import boto3
import pysolr
import pytest
from couchbase.cluster import Cluster
from elasticsearch import Elasticsearch, helpers
from elasticsearch.dsl import Document, Index
from opensearchpy import OpenSearch


@pytest.fixture
def es():
    return Elasticsearch("http://localhost:9200")


def add(es, visible):
    es.index(index="kites", document={})
    if visible:
        es.indices.refresh(index="kites")


@contextlib.contextmanager
def batch(es):
    yield
    es.indices.refresh()


def then_visible(write):
    @functools.wraps(write)
    def wrapper(es):
        try:
            return write(es)
        finally:
            es.indices.refresh()

    return wrapper


@then_visible
def add_one(es):
    es.index(index="kites", document={})


class Kite(Document):
    def save(self, **options):
        return super().save(refresh=True, **options)


class Tail(Document):
    pass


class Catalogue:
    def __init__(self, client):
        self.client = client

    def size(self):
        return self.client.count(index="kites")["count"]


def test_flag_decides_whether_the_helper_refreshes(es):
    add(es, visible=True)
    assert es.count(index="kites")["count"] == 1
    add(es, visible=False)
    assert es.count(index="kites")["count"] == 2  # expect: query-after-write


def test_context_manager_refreshes_on_exit(es):
    with batch(es):
        es.index(index="kites", document={})
    assert es.count(index="kites")["count"] == 1


def test_inside_the_context_manager(es):
    with batch(es):
        es.index(index="kites", document={})
        assert es.count(index="kites")["count"] == 1  # expect: query-after-write


def test_decorator_refreshes_after_the_write(es):
    add_one(es)
    assert es.count(index="kites")["count"] == 1


def test_overridden_save_asks_for_a_refresh():
    Kite().save()
    assert Kite.search().count() == 1


def test_refresh_through_an_index_object_is_a_barrier():
    Tail().save()
    Index("tails").refresh()
    assert Tail.search().count() == 1


def test_handle_in_a_variable(es):
    indices = es.indices
    es.index(index="kites", document={})
    indices.refresh(index="kites")
    indices.create(index="kites")
    assert es.count(index="kites")["count"] == 1


def test_wrapper_made_after_the_write(es):
    es.index(index="kites", document={})
    assert Catalogue(es).size() == 1  # expect: query-after-write


def test_unknown_call_is_a_barrier_if_given_the_client_or_refresh(es, tools):
    es.index(index="kites", document={})
    tools.prepare(es)
    assert es.count(index="kites")["count"] == 1
    es.index(index="kites", document={})
    tools.prepare(refresh=True)
    assert es.count(index="kites")["count"] == 2
    es.index(index="kites", document={})
    tools.prepare()
    assert es.count(index="kites")["count"] == 3  # expect: query-after-write


def test_options_that_are_filled_later(es):
    options = {"index": "kites"}
    options["refresh"] = True
    es.index(document={}, **options)
    assert es.count()["count"] == 1


def test_options_in_full_sight(es):
    options = dict(index="kites")
    es.index(document={}, **options)
    assert es.count()["count"] == 1  # expect: query-after-write


def test_options_out_of_sight(params, farm: Cluster):
    client = OpenSearch()
    client.index(index="kites", body={}, params=params)
    assert client.count(index="kites")["count"] == 1
    farm.bucket("kites").default_collection().upsert("k1", {})
    assert list(farm.query("SELECT 1", params))


def test_options_for_each_table():
    client = boto3.client("dynamodb")
    client.put_item(TableName="kites", Item={})
    assert client.batch_get_item(RequestItems={"kites": {"ConsistentRead": True}})["Responses"]


def test_fields_are_no_options(es):
    helpers.bulk(es, [{"refresh": True}])
    assert es.count()["count"] == 1  # expect: query-after-write
    solr = pysolr.Solr("url")
    solr.add([{"commit": "a1b2"}])
    assert solr.search("*")  # expect: query-after-write
