"""Describes Rx observables and the subscriptions to them."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis.helpers import helper_behind
from reactlint.analysis.operators import Operator, last_application
from reactlint.analysis.reach import RX_PACKAGES, may_reach
from reactlint.analysis.roles import is_shared
from reactlint.analysis.spawns import spawns_in
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import Kind, Value, called_name, is_instance, value_of
from reactlint.inference.pipelines import OBSERVABLE, is_observable
from reactlint.inference.values import UNKNOWN
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument, arguments, receiver
from reactlint.syntax.tree import Module

_FINITE_SOURCES = frozenset(
    "of just return_value from_ from_iterable from_list range empty throw from_callable".split()
)
_COMBINATORS = frozenset("concat merge zip combine_latest fork_join".split())
_BRING_OTHER_STREAMS = frozenset(
    """amb catch combine_latest concat concat_map do_while expand flat_map flat_map_indexed
    flat_map_latest fork_join merge merge_all on_error_resume_next repeat retry switch_latest
    switch_map while_do zip""".split()
)
_TIMED = frozenset(
    """timer interval delay debounce timeout sample throttle_with_timeout delay_subscription
    buffer_with_time take_with_time""".split()
)
_DEADLINES = frozenset(["timeout", "timeout_with_mapper", "take_with_time", "take_until_with_time"])
_THREADED_SCHEDULERS = (
    "NewThreadScheduler", "ThreadPoolScheduler", "TimeoutScheduler", "EventLoopScheduler",
)  # fmt: skip
_SUBSCRIBE = ("subscribe", "subscribe_", "subscribe_async")
_SELECTORS = ("filter", "skip", "distinct", "debounce", "element_at", "sample")


class Stream(NamedTuple):
    """An observable as its source and its operators."""

    source: Value
    operators: tuple[Operator, ...]
    site: Site[Any] | None
    """The expression that applies the last operator, or makes the source."""
    is_rxpy: bool

    def find(self, *names: str) -> Operator | None:
        return next((operator for operator in self.operators if operator.name in names), None)

    @property
    def creator(self) -> str:
        """Return `of` for a source that is made by `reactivex.of(...)`, and so on."""
        return _creator(self.source)

    @property
    def is_from_a_subject(self) -> bool:
        return is_instance(self.source, "reactivex.Subject", "aioreactive.AsyncSubject")

    @property
    def first_item_operator(self) -> Operator | None:
        """Return the operator that ends the stream at its first item."""
        return next(
            (operator for operator in reversed(self.operators) if operator.takes_first), None
        )

    @property
    def selects_items(self) -> bool:
        """Return True if the stream's first item need not be the first item of its source."""
        return any(
            operator.predicate or operator.name.startswith(_SELECTORS) or not operator.name
            for operator in self.operators
        )

    @property
    def is_literal(self) -> bool:
        """Return True if the test builds the stream from fixed items, so that it cannot hang."""
        frame = self.source.site.frame if self.source.site else None
        owner = frame.scope.parent if frame else None
        if frame and owner and owner.is_class and not is_shared(frame.scope):
            return False  # A fake's stream stands for a live one.
        joined = [operator for operator in self.operators if operator.name in _BRING_OTHER_STREAMS]
        return _is_finite(self.source) and all(map(_joins_only_finite, joined))

    @property
    def has_deadline(self) -> bool:
        until = self.find("take_until")
        limit = argument(until.call, 0) if until else None
        by_timer = limit is not None and _creator(value_of(limit)) == "timer"
        return by_timer or self.find(*_DEADLINES) is not None

    @property
    def uses_timers(self) -> bool:
        return self.creator in _TIMED or self.find(*_TIMED) is not None

    @property
    def feeding_thread(self) -> Site[Any] | None:
        """Return the call that moves the stream to another thread, unless it is moved back."""
        for operator in reversed(self.operators):
            if operator.name in ("observe_on", "subscribe_on"):
                scheduler = _class_of(argument(operator.call, 0, "scheduler"))
                if scheduler == "AsyncIOThreadSafeScheduler" and operator.name == "observe_on":
                    return None
                if scheduler in _THREADED_SCHEDULERS:
                    thread: Site[Any] = operator.call
                    return thread
        creation = self.source.site
        if creation and type(creation.node) is cst.Call:
            if any(_class_of(given) in _THREADED_SCHEDULERS for given in arguments(creation)):
                return creation
            return _thread_that_emits(creation) if self.is_from_a_subject else None
        return None


@query()
def reaches_rx(module: Module) -> bool:
    """Return True if a module may get an observable from anywhere."""
    return may_reach(module, *RX_PACKAGES)


def _class_of(site: Site[Any] | None) -> str:
    value = value_of(site) if site else UNKNOWN
    return value.name.rpartition(".")[2] if value.kind is Kind.INSTANCE else ""


def _creator(source: Value) -> str:
    name = source.base.name if source.base and source.step == "()" else ""
    package, _, creator = name.rpartition(".")
    return creator if package in ("reactivex", "aioreactive") else ""


def _is_finite(source: Value) -> bool:
    if _creator(source) in _COMBINATORS and source.site:
        return _combines_only_literals(source.site)
    return _creator(source) in _FINITE_SOURCES


@query(on_cycle=False)
def _combines_only_literals(call: Site[cst.Call]) -> bool:
    return all(stream and stream.is_literal for stream in map(stream_of, arguments(call)))


def _joins_only_finite(operator: Operator) -> bool:
    """Return True if every stream that an operator such as `merge` brings in is finite."""
    given = map(value_of, arguments(operator.call))
    joined = [value.within() if value.kind is Kind.CALLABLE else value for value in given]
    return bool(joined) and all(value.kind is Kind.PLAIN or _is_finite(value) for value in joined)


def _thread_that_emits(subject: Site[cst.Call]) -> Site[Any] | None:
    """Return the call that starts a thread which signals the subject directly."""
    variable = subject.stored_as
    for spawn in spawns_in(subject.scope) if variable else ():
        statements = spawn.statements
        names = {
            name.node.value
            for statement in statements
            for name in Site.of(statement).find(cst.Name)
        }
        signals = not names.isdisjoint(("on_next", "on_error", "on_completed"))
        is_handed_back = not names.isdisjoint(("call_soon_threadsafe", "run_coroutine_threadsafe"))
        uses_subject = any(statement.mentions([variable]) for statement in statements)
        if spawn.is_parallel and uses_subject and signals and not is_handed_back:
            return spawn.call
    return None


def stream_of(site: Site[Any]) -> Stream | None:
    """Return the observable that an expression gives, also if it ends in `to_future`."""
    if not reaches_rx(site.module):
        return None
    value = value_of(site)
    if not is_observable(value) and value.name != "reactivex.operators.to_future":
        return None
    operators: list[Operator] = []
    source = value
    while applied := last_application(source):
        if limits.HORIZON.is_passed_by(len(operators)):
            break
        source, operators[:0] = applied
    is_rxpy = value.kind is Kind.TASK or is_instance(value, OBSERVABLE)
    return Stream(source, tuple(operators), value.site, is_rxpy)


class Subscription(NamedTuple):
    """A `subscribe` call: the stream and the three callbacks."""

    stream: Stream | None
    """The stream is None if only the keywords show that this is an Rx subscription."""
    on_next: Site[Any] | None
    on_error: Site[Any] | None
    on_completed: Site[Any] | None


_CALLBACKS = (
    ("on_next", "asend", "send"),
    ("on_error", "athrow", "throw"),
    ("on_completed", "aclose", "close"),
)


def subscription_at(call: Site[cst.Call]) -> Subscription | None:
    """Return the stream and the callbacks of an Rx `subscribe` call."""
    subject = receiver(call)
    if subject is None or last_name(call.node) not in _SUBSCRIBE:
        return None
    stream = stream_of(subject)
    if stream is None:
        is_spelled_as_rx = argument(call, None, "on_next", "on_completed") is not None
        if not (is_spelled_as_rx and reaches_rx(call.module)) or value_of(subject).scope:
            return None
    first = argument(call, 0, "observer")
    if first and any(methods := [_observer_method(first, names) for names in _CALLBACKS]):
        return Subscription(stream, *methods)
    creation = value_of(first).site if first else None
    if creation and called_name(creation) in (
        "reactivex.Observer",
        "aioreactive.AsyncAnonymousObserver",
    ):
        call = creation
    return Subscription(
        stream, *(argument(call, position, *names) for position, names in enumerate(_CALLBACKS))
    )


def _observer_method(observer: Site[Any], names: tuple[str, ...]) -> Site[Any] | None:
    """Return `observer.on_next` or the like, if a class of the tests defines that method."""
    methods = (observer.at(cst.Attribute(observer.node, cst.Name(name))) for name in names)
    return next(filter(helper_behind, methods), None)
