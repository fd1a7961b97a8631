"""The handler only rules out one kind of error."""
import unittest


class ConsoleTest(unittest.TestCase):
    def test_handler_that_rules_out_one_type_is_left_alone(self):
        try:
            self.console.call("wave")
        except Exception as problem:
            self.assertNotIsInstance(problem, AttributeError)
