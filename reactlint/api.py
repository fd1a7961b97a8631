"""Everything that a rule may import, built in or not. docs/project-rules.md is its manual."""

from reactlint.analysis import (
    awaitables,
    callbacks,
    changes,
    clocks,
    effects,
    flow,
    stand_ins,
    termination,
    time_claims,
    vocabulary,
)
from reactlint.analysis.assertions import (
    Check,
    Style,
    can_fail,
    checks_among,
    checks_in,
    is_asserted_later,
    stream_check,
    wait_helper_at,
)
from reactlint.analysis.awaitables import awaitable_at
from reactlint.analysis.claims import Claim, Relation, claims_among, claims_in, confirms_something
from reactlint.analysis.deadlines import has_deadline, is_deadline
from reactlint.analysis.effects import Effect
from reactlint.analysis.handlers import (
    Handler,
    expected_by,
    expected_errors,
    expects_an_error,
    handler_of,
    handlers_around,
    only_logs,
)
from reactlint.analysis.helpers import helper_behind
from reactlint.analysis.methods_by_name import methods_named
from reactlint.analysis.outcomes import (
    Outcome,
    edge_to_handler,
    outcome_after,
    outcome_without_error,
)
from reactlint.analysis.patches import patch_at
from reactlint.analysis.polls import in_poll, is_fixed_wait, poll_at
from reactlint.analysis.references import references
from reactlint.analysis.roles import (
    Role,
    in_cleanup,
    in_test_flow,
    is_script_code,
    is_shared,
    role_of,
)
from reactlint.analysis.set_up import set_up_of
from reactlint.analysis.sleeps import Sleep, sleep_at, sleeps_in
from reactlint.analysis.spawns import Runner, Spawn, spawn_at, spawns_in
from reactlint.analysis.streams import Stream, stream_of, subscription_at
from reactlint.analysis.timeline import Step, steps_of
from reactlint.authoring import edits
from reactlint.authoring import ready_screens as screens
from reactlint.authoring.edits import replace
from reactlint.authoring.rule import Fault, Rewrite, rule
from reactlint.authoring.screens import Screen, keywords, words
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.config.settings import Store
from reactlint.inference import (
    Kind,
    Value,
    called_name,
    callee_of,
    class_names,
    constant,
    is_instance,
    is_named,
    lineage,
    member,
    value_of,
)
from reactlint.inference.collection import is_collected, is_test
from reactlint.inference.marks import marks_of
from reactlint.inference.naming import resolve
from reactlint.inference.parameters import can_bind
from reactlint.inference.pipelines import is_observable
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import NOT_CONSTANT, last_name
from reactlint.syntax.site import Site, argument, arguments, calls_in, receiver
from reactlint.syntax.tree import Module, Scope, Statement

__all__ = [
    "NOT_CONSTANT",
    "Check",
    "Claim",
    "Effect",
    "Fault",
    "Handler",
    "Kind",
    "Module",
    "Outcome",
    "Relation",
    "Rewrite",
    "Role",
    "Runner",
    "Scope",
    "Screen",
    "Site",
    "Sleep",
    "Spawn",
    "Statement",
    "Step",
    "Store",
    "Stream",
    "Style",
    "Value",
    "argument",
    "arguments",
    "awaitable_at",
    "awaitables",
    "binders_of",
    "callbacks",
    "called_name",
    "callee_of",
    "calls_in",
    "can_bind",
    "can_fail",
    "changes",
    "checks_among",
    "checks_in",
    "claims_among",
    "claims_in",
    "class_names",
    "clocks",
    "confirms_something",
    "constant",
    "edge_to_handler",
    "edits",
    "effects",
    "expected_by",
    "expected_errors",
    "expects_an_error",
    "flow",
    "handler_of",
    "handlers_around",
    "has_deadline",
    "helper_behind",
    "in_cleanup",
    "in_poll",
    "in_test_flow",
    "is_asserted_later",
    "is_collected",
    "is_deadline",
    "is_fixed_wait",
    "is_instance",
    "is_named",
    "is_observable",
    "is_script_code",
    "is_shared",
    "is_test",
    "keywords",
    "last_name",
    "limits",
    "lineage",
    "marks_of",
    "member",
    "methods_named",
    "only_logs",
    "outcome_after",
    "outcome_without_error",
    "patch_at",
    "poll_at",
    "query",
    "receiver",
    "references",
    "replace",
    "resolve",
    "role_of",
    "rule",
    "screens",
    "set_up_of",
    "sleep_at",
    "sleeps_in",
    "spawn_at",
    "spawns_in",
    "stand_ins",
    "steps_of",
    "stream_check",
    "stream_of",
    "subscription_at",
    "termination",
    "time_claims",
    "value_of",
    "vocabulary",
    "wait_helper_at",
    "words",
]
