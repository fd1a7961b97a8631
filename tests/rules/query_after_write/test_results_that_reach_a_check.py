"""An answer counts where it reaches a check, by whatever way."""

import pytest
from elasticsearch import Elasticsearch, NotFoundError
from pynamodb.models import Model


@pytest.fixture
def es():
    return Elasticsearch("http://localhost:9200")


def hits_of(es):
    answer = es.search(index="boats")
    return answer["hits"]["hits"], answer["took"]


def warm_up(es):
    es.search(index="boats")
    return True


@pytest.fixture
def first_page(es):
    es.index(index="boats", document={})
    return es.search(index="boats")  # expect: query-after-write


class Boat(Model):
    pass


def test_returned_in_a_tuple(es):
    es.index(index="boats", document={})
    hits, _ = hits_of(es)  # expect: query-after-write
    assert len(hits) == 1


def test_answer_that_a_helper_drops_is_left_alone(es):
    es.index(index="boats", document={})
    assert warm_up(es)


def test_returned_by_a_fixture(first_page):
    assert first_page["hits"]["hits"]


def test_collected_in_a_loop(es):
    es.index(index="boats", document={})
    names = []
    for hit in es.search(index="boats")["hits"]["hits"]:  # expect: query-after-write
        names.append(hit["_id"])
    assert names == ["gull"]


def test_answer_that_guards_a_failure_is_reported(es):
    es.index(index="boats", document={})
    if not es.count(index="boats")["count"]:  # expect: query-after-write
        pytest.fail("no boats")


def test_replaced_before_the_check(es):
    es.index(index="boats", id="b1", document={})
    answer = es.search(index="boats")
    answer = es.get(index="boats", id="b1")
    assert answer["found"]


def test_only_its_type_and_its_cost(es):
    es.index(index="boats", document={})
    answer = es.search(index="boats")
    assert answer is not None
    assert isinstance(answer.body, dict) and answer["took"] < 5000


def test_first_read_that_matters(es):
    es.index(index="boats", document={})
    es.search(index="boats")
    assert es.count(index="boats")["count"] == 1  # expect: query-after-write
    assert es.search(index="boats")["hits"]["hits"]


def test_expected_to_be_gone(es):
    es.delete(index="boats", id="b1")
    with pytest.raises(NotFoundError):
        es.get(index="boats", id="b1", realtime=False)  # expect: query-after-write


def test_write_that_raises_cannot_be_missed(es):
    with pytest.raises(ValueError):
        es.index(index="boats")
    assert es.count(index="boats")["count"] == 0


def test_selection_of_a_write(es):
    es.index(index="boats", document={})
    es.delete_by_query(index="boats", query={}, refresh=True)  # expect: query-after-write
    assert es.count(index="boats")["count"] == 0


def test_answer_is_put_into_the_model():
    boat = Boat("gull")
    boat.save()
    boat.refresh()  # expect: query-after-write
    assert boat.length == 7


def test_asserting_the_lag_itself_is_left_alone(es):
    es.index(index="boats", document={})
    assert es.count(index="boats")["count"] == 0
    es.indices.refresh(index="boats")
    assert es.count(index="boats")["count"] == 1


def test_a_change_that_another_write_makes(es):
    es.index(index="boats", document={})
    assert es.count(index="boats")["count"] == 1  # expect: query-after-write
    es.index(index="boats", document={})
    es.indices.refresh(index="boats")
    assert es.count(index="boats")["count"] == 2


def test_type_and_cost_in_other_forms(es):
    es.index(index="boats", document={})
    answer = es.search(index="boats")
    assert isinstance(answer, dict) or hasattr(answer, "body")
    if answer["took"] > 5000:
        pytest.fail("too slow")
    for units in answer.usage.values():
        assert units >= 0
