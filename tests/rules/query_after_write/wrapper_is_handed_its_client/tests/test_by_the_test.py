from attic.boxes import Boxes
from attic.clients import connect


def test_box_is_counted():
    boxes = Boxes(connect())
    boxes.stow({})
    assert boxes.total() == 1  # expect: query-after-write
