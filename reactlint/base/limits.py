"""Defines the limits on analysis that can hide a finding. docs/architecture.md lists them."""

from reactlint.base.query import Limit

CALLS = Limit(5, "nested calls")
RETURNS = Limit(8, "returns in one function")
ASSIGNMENTS = Limit(4, "assignments to one attribute")
BINDINGS = Limit(12, "assignments that can reach one use")
LOOKBACK = Limit(50, "earlier assignments to one name")
ALTERNATIVES = Limit(4, "types for one value")
ELEMENTS = Limit(8, "items in one literal")
LIST_USES = Limit(30, "uses of one list")
TRAIL = Limit(30, "attributes and calls in one chain")
TERMS = Limit(6, "operations in one constant")
ELAPSED = Limit(8, "operations in one elapsed time")
# Without this limit, the time for a huge function would grow faster than its size.
HORIZON = Limit(150, "statements or operators in a row")
PATHS = Limit(2000, "steps along the paths through one function")
HELPERS = Limit(4, "nested helpers")
HELPER_STATEMENTS = Limit(60, "statements in one helper")
HANDOVERS = Limit(6, "handovers of one task")
REFERENCES = Limit(25, "references to one function")
MENTIONS = Limit(100, "lines with one function's name")
USERS = Limit(4, "files that use one helper")
USES = Limit(24, "like calls as evidence")
