from attic.boxes import Boxes
from attic.clients import connect


def test_wrapper_given_its_client_by_the_test_lags():
    boxes = Boxes(connect())
    boxes.stow({})
    assert boxes.total() == 1  # expect: query-after-write
