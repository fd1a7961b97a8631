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
def test_books_and_levels(today):
    books = ledger.connect()
    books.book("cash").post(5)
    assert not books.entries(book_name="stock")
    assert books.entry(1, book_name="cash")
    assert books.entry(1, book_name="cash", level=ledger.Level.weak)  # expect: query-after-write


def test_consistent():
    books = ledger.connect(":memory:")
    books.post(5)
    assert books.entries()


def test_mocked(paper_ledger):
    books = ledger.connect()
    books.post(5)
    assert books.entries()
