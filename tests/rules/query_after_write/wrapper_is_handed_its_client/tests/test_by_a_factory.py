from attic.factory import open_boxes


def test_box_is_counted():
    boxes = open_boxes()
    boxes.stow({})
    assert boxes.total() == 1  # expect: query-after-write
