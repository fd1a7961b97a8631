from orchard import core


class Tree(core.Plant):
    pass
