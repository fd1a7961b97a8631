from attic.boxes import Boxes


class House:
    def __init__(self, client):
        self.boxes = Boxes(client)
