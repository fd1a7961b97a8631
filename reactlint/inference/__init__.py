"""Infers what an expression is, lazily and from source alone. Analysed code is never imported.

Its modules call each other, as those of any evaluator do. Every such cycle goes through a `query`,
which cuts it.
"""

from reactlint.inference.infer import value_of
from reactlint.inference.members import class_names, is_instance, lineage, member
from reactlint.inference.naming import called_name, callee_of, constant, is_named
from reactlint.inference.values import Kind, Value

__all__ = [
    "Kind", "Value", "called_name", "callee_of", "class_names", "constant", "is_instance",
    "is_named", "lineage", "member", "value_of",
]  # fmt: skip
