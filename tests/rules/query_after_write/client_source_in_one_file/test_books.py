import pysolr


def test_book_is_found():
    with pysolr.Solr() as solr:
        solr.add([{"id": "emma"}])
        assert solr.search("id:emma")  # expect: query-after-write


def test_book_is_committed():
    with pysolr.Solr() as solr:
        solr.add([{"id": "emma"}], commit=True)
        assert solr.search("id:emma")
