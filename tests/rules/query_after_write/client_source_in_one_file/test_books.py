import pysolr


def test_solr_with_visible_source_lags_without_a_commit():
    with pysolr.Solr() as solr:
        solr.add([{"id": "emma"}])
        assert solr.search("id:emma")  # expect: query-after-write


def test_solr_with_visible_source_does_not_lag_after_a_commit():
    with pysolr.Solr() as solr:
        solr.add([{"id": "emma"}], commit=True)
        assert solr.search("id:emma")
