from attic.factory import open_boxes


def test_wrapper_given_its_client_by_a_factory_lags():
    boxes = open_boxes()
    boxes.stow({})
    assert boxes.total() == 1  # expect: query-after-write
