"""A store that is mocked, recorded or embedded does not lag."""

from unittest.mock import MagicMock, patch

import boto3
import pytest
from elasticsearch import Elasticsearch
from fakes import DummyTransport
from moto import mock_aws
from pantry import Pantry
from qdrant_client import QdrantClient


@pytest.fixture
def es():
    return Elasticsearch("http://localhost:9200")


@pytest.fixture
def pantry():
    return Pantry()


@pytest.fixture
def patient_pantry(pantry, settle):
    def stock(jar):
        settle(Pantry.stock(pantry, jar))

    pantry.stock = stock
    return pantry


@pytest.fixture(params=[True, False])
def album(request):
    if request.param:
        client = QdrantClient(":memory:")
    else:
        client = QdrantClient(host="localhost")
    return client


def remote(port=None):
    if port:
        return QdrantClient(host="localhost", port=port)
    return QdrantClient(host="localhost")


def go_offline():
    mock_aws().start()


def test_wrapper_around_a_real_client_lags(pantry):
    pantry.stock({})
    assert pantry.jars()  # expect: query-after-write


def test_the_products_own_assertion_is_no_check(pantry):
    pantry.stock({})
    pantry.jars()


@patch("pantry.connect")
def test_wrapper_under_any_mock(connect, pantry):
    pantry.stock({})
    assert pantry.jars()


def test_method_replaced_by_a_fixture_is_left_alone(patient_pantry):
    patient_pantry.stock({})
    assert patient_pantry.jars()


def test_patched_client_does_not_lag(es):
    with patch.object(es, "perform_request"):
        es.index(index="jars", document={})
        assert es.count(index="jars")


def test_client_with_a_mock_inside_does_not_lag(es):
    es._base = MagicMock()
    es.index(index="jars", document={})
    assert es.count(index="jars")


@patch("urllib3.HTTPConnectionPool.urlopen")
def test_client_on_a_patched_transport_does_not_lag(urlopen, es):
    es.index(index="jars", document={})
    assert es.count(index="jars")


def test_client_of_a_fake_server_does_not_lag(es, httpserver):
    es.index(index="jars", document={})
    assert es.count(index="jars")


def test_client_made_with_a_fake():
    es = Elasticsearch(transport_class=DummyTransport)
    es.index(index="jars", document={})
    assert es.count(index="jars")


@patch("pantry.today")
def test_unrelated_patch_leaves_the_store_lagging(today, es):
    es.index(index="jars", document={})
    assert es.count(index="jars")  # expect: query-after-write


def test_mock_started_by_a_helper():
    go_offline()
    jars = boto3.resource("dynamodb").Table("jars")
    jars.put_item(Item={})
    assert jars.scan()["Items"]


def test_fixture_that_may_be_local(album):
    album.upload_points("stamps", [])
    assert album.count("stamps").count


def test_remote_client_lags_but_the_local_one_does_not():
    here, there = QdrantClient(":memory:"), remote()
    here.upload_points("stamps", [])
    there.upload_points("stamps", [])
    assert here.count("stamps").count
    assert there.count("stamps").count  # expect: query-after-write
