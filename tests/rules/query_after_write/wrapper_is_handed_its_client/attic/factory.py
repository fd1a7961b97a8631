from attic.boxes import Boxes
from attic.clients import connect


def open_boxes():
    return Boxes(connect())
