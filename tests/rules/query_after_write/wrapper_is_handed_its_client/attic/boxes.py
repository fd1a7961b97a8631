class Boxes:
    def __init__(self, client):
        self.client = client

    def stow(self, box):
        self.client.index(index="boxes", document=box)

    def total(self):
        return self.client.count(index="boxes")["count"]
