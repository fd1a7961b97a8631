from attic.house import House
from elasticsearch import Elasticsearch


def test_wrapper_given_its_client_by_another_class_lags():
    boxes = House(Elasticsearch()).boxes
    boxes.stow({})
    assert boxes.total() == 1  # expect: query-after-write
