"""Lists the methods and functions that pytest and unittest call by name around a test."""

# The set-up hooks are in the order in which they run, each with its teardown hook.
_PAIRS = {
    "setUpModule": "tearDownModule",
    "setup_module": "teardown_module",
    "setUpClass": "tearDownClass",
    "setup_class": "teardown_class",
    "setUp": "tearDown",
    "setup_method": "teardown_method",
    "setup": "teardown",
    "setup_function": "teardown_function",
    "asyncSetUp": "asyncTearDown",
}
SET_UP = tuple(_PAIRS)
TEARDOWN = tuple(_PAIRS.values())
