import pysolr


def test_built_in_store_listed_as_consistent_is_left_alone():
    solr = pysolr.Solr("http://localhost:8983/solr/books")
    solr.add([{"id": "emma"}])
    assert solr.search("id:emma")


async def test_store_that_is_not_listed(archive):
    await archive.create_book("Emma")
    assert await archive.search_books("Emma")  # expect: query-after-write
