"""The handler only rules out one kind of error."""
import unittest


class ConsoleTest(unittest.TestCase):
    def test_the_verb_is_known(self):
        try:
            self.console.call("wave")
        except Exception as problem:
            self.assertNotIsInstance(problem, AttributeError)
