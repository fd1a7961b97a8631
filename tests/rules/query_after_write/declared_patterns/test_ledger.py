from unittest.mock import patch

import ledger


def test_barrier_on_the_result():
    cash = ledger.connect().book("cash")
    cash.post(5).confirm()
    assert cash.entries()


def test_barrier_in_a_dictionary():
    cash = ledger.connect().book("cash")
    cash.post(5, {"durable": True})
    assert cash.entries()


@patch("ledger.today")
def test_read_lags_only_in_the_written_partition_at_a_weak_level(today):
    books = ledger.connect()
    books.book("cash").post(5)
    assert not books.entries(book_name="stock")
    assert books.entry(1, book_name="cash")
    assert books.entry(1, book_name="cash", level=ledger.Level.weak)  # expect: query-after-write


def test_store_opened_in_memory_does_not_lag():
    books = ledger.connect(":memory:")
    books.post(5)
    assert books.entries()


def test_store_replaced_by_a_fixture_does_not_lag(paper_ledger):
    books = ledger.connect()
    books.post(5)
    assert books.entries()


def test_option_in_a_formatted_string(prefix):
    cash = ledger.connect(f"{prefix}/books").book("cash")
    cash.post(5)
    assert cash.entries()  # expect: query-after-write


def test_an_option_of_the_write_makes_the_client_consistent():
    cash = ledger.connect().book("cash")
    cash.post(5, to=":memory:")
    assert cash.entries()


def test_another_read_after_the_barrier():
    cash = ledger.connect().book("cash")
    cash.post(5)
    assert cash.entries(above=1)  # expect: query-after-write
    cash.confirm()
    assert not cash.entries(above=9)
