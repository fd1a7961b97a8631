from itertools import pairwise

import pytest

from reactlint.base.query import MAX_DEPTH, Ledger, query


class Node:
    def __init__(self, name, ledger=None):
        self.name, self.ledger, self.links, self.visits, self.memo = name, ledger, [], 0, {}


@query(on_cycle="")
def names_below(node):
    node.visits += 1
    if node.ledger:
        node.ledger.consult(node.name)
    return node.name + "".join(map(names_below, node.links))


def test_a_question_is_answered_once():
    top, shared = Node("a"), Node("b")
    top.links = [shared, shared]
    assert (names_below(top), names_below(top), top.visits, shared.visits) == ("abb", "abb", 1, 1)


def test_the_entry_point_of_a_cycle_changes_no_later_answer():
    one, other = Node("a"), Node("b")
    one.links, other.links = [other], [one]
    assert [names_below(node) for node in (one, other, one)] == ["ab", "ba", "ab"]


def test_an_answer_that_was_cut_at_the_depth_limit_is_not_remembered():
    depth = MAX_DEPTH.size
    chain = [Node("x") for _ in range(depth + 5)]
    for node, following in pairwise(chain):
        node.links = [following]
    assert (len(names_below(chain[0])), len(names_below(chain[10]))) == (depth, depth - 5)


def test_a_remembered_answer_keeps_its_dependencies():
    ledger = Ledger()
    top, below, apart = (Node(name, ledger) for name in "abc")
    top.links = [below]
    names_below(top), names_below(apart)
    ledger.start_afresh()
    names_below(top)
    assert ledger.consulted(str) == ["a", "b"]


def test_a_failure_is_not_remembered():
    node = Node("a")
    node.links = [None]
    with pytest.raises(AttributeError):
        names_below(node)
    node.links = []
    assert names_below(node) == "a"
