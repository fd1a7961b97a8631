"""An options object shows all its options, and a helper that is named as a wait polls."""

from couchbase.cluster import Cluster
from couchbase.options import QueryOptions
from elasticsearch import Elasticsearch
from patience import wait_for


def test_options_say_nothing_of_freshness(farm: Cluster):
    farm.bucket("yards").default_collection().upsert("y1", {"yard": 1})
    assert list(farm.query("SELECT * FROM yards", QueryOptions(timeout=5)))  # expect: query-after-write


def test_read_is_waited_for(es: Elasticsearch):
    def is_listed():
        assert es.count(index="yards")["count"] == 1

    es.index(index="yards", document={"yard": 1})
    wait_for(is_listed)
