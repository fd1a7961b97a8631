from attic.house import House
from elasticsearch import Elasticsearch


def test_box_is_counted():
    boxes = House(Elasticsearch()).boxes
    boxes.stow({})
    assert boxes.total() == 1  # expect: query-after-write
