"""An observable as its source and the operators applied to it."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.reach import reaches_rx
from reactlint.analysis.roles import is_test_class
from reactlint.analysis.spawns import spawns_in
from reactlint.inference.infer import value_of
from reactlint.inference.members import is_instance
from reactlint.inference.naming import called_name, constant
from reactlint.inference.pipelines import (
    OBSERVABLE,
    PIPE_FUNCTIONS,
    is_fluent,
    is_observable,
    is_operator,
    operator_name,
)  # fmt: skip
from reactlint.inference.values import UNKNOWN, Kind, Value
from reactlint.syntax.site import Site, argument, arguments, last_name, receiver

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
_SELECTORS = ("filter", "skip", "distinct", "debounce", "element_at", "sample")


class Operator(NamedTuple):
    name: str
    """Empty for one that is not the library's own."""
    call: Site[Any]

    @property
    def predicate(self) -> Site[Any] | None:
        found = argument(self.call, 0, "predicate") if self.name.startswith("first") else None
        return None if found and found.text == "None" else found

    @property
    def takes_first(self) -> bool:
        if self.name == "take":
            return constant(argument(self.call, 0, "count")) == 1
        return self.name in ("first", "first_or_default")


class Stream(NamedTuple):
    source: Value
    operators: tuple[Operator, ...]
    site: Site[Any] | None
    """The expression that applies the last operator, or makes the source."""
    is_rxpy: bool

    def find(self, *names: str) -> Operator | None:
        return next((operator for operator in self.operators if operator.name in names), None)

    @property
    def creator(self) -> str:
        """`of` for a source that is made by `reactivex.of(...)`."""
        return _creator(self.source)

    @property
    def cut(self) -> Operator | None:
        """The operator that ends it at its first item."""
        return next((it for it in reversed(self.operators) if it.takes_first), None)

    @property
    def selects_items(self) -> bool:
        """Whether its first item need not be its source's first."""
        return any(
            it.predicate or it.name.startswith(_SELECTORS) or not it.name for it in self.operators
        )

    @property
    def is_literal(self) -> bool:
        """Built by the test from items that are there already, so it cannot hang."""
        frame = self.source.site.frame if self.source.site else None
        owner = frame.scope.parent if frame else None
        if owner and owner.is_class and not is_test_class(owner):
            return False
        joined = [it for it in self.operators if it.name in _BRING_OTHER_STREAMS]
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
        """Where it is visibly put on another thread, unless it is handed back to the loop."""
        for operator in reversed(self.operators):
            if operator.name in ("observe_on", "subscribe_on"):
                scheduler = _class_of(argument(operator.call, 0, "scheduler"))
                if scheduler == "AsyncIOThreadSafeScheduler" and operator.name == "observe_on":
                    return None
                if scheduler in _THREADED_SCHEDULERS:
                    thread: Site[Any] = operator.call
                    return thread
        made = self.source.site
        if made and type(made.node) is cst.Call:
            if any(_class_of(given) in _THREADED_SCHEDULERS for given in arguments(made)):
                return made
            return _thread_that_emits(made) if is_subject(self.source) else None
        return None


class Bridge(NamedTuple):
    """A stream that is turned into a value."""

    stream: Stream
    expression: Site[Any]
    """What is awaited, or what `.run()` is called on."""
    whole: Site[Any]
    blocks: bool


def is_subject(value: Value) -> bool:
    return is_instance(value, "reactivex.Subject", "aioreactive.AsyncSubject")


def _class_of(site: Site[Any] | None) -> str:
    value = value_of(site) if site else UNKNOWN
    return value.name.rpartition(".")[2] if value.kind is Kind.INSTANCE else ""


def _creator(source: Value) -> str:
    name = source.base.name if source.base and source.step == "()" else ""
    package, _, creator = name.rpartition(".")
    return creator if package in ("reactivex", "aioreactive") else ""


def _is_finite(source: Value) -> bool:
    if _creator(source) in _COMBINATORS and source.site:
        streams = map(stream_of, arguments(source.site))
        return all(stream and stream.is_literal for stream in streams)
    return _creator(source) in _FINITE_SOURCES


def _joins_only_finite(operator: Operator) -> bool:
    given = [value_of(it) for it in arguments(operator.call)]
    made = [value.within() if value.kind is Kind.CALLABLE else value for value in given]
    return bool(made) and all(value.kind is Kind.PLAIN or _is_finite(value) for value in made)


def _thread_that_emits(subject: Site[cst.Call]) -> Site[Any] | None:
    name = subject.stored_as
    for spawn in spawns_in(subject.scope) if name else ():
        code = spawn.code if spawn.is_parallel else ""
        if "on_" in code and "threadsafe" not in code and name in flow.variables(code):
            return spawn.call
    return None


def stream_of(site: Site[Any]) -> Stream | None:
    """Also for a pipeline that ends in `to_future`."""
    if not reaches_rx(site.module):
        return None
    value = value_of(site)
    if not is_observable(value) and value.name != "reactivex.operators.to_future":
        return None
    operators: list[Operator] = []
    source = value
    while len(operators) < flow.HORIZON and (applied := _last_application(source)):
        source, operators[:0] = applied
    is_rxpy = value.kind is Kind.TASK or is_instance(value, OBSERVABLE)
    return Stream(source, tuple(operators), value.site, is_rxpy)


def _last_application(value: Value) -> tuple[Value, list[Operator]] | None:
    call, callee = value.site, value.base
    if value.step != "()" or call is None or callee is None:
        return None
    given = arguments(call)
    if callee.name in PIPE_FUNCTIONS and given:
        return value_of(given[0]), _operators(given[1:])
    if callee.step == "pipe" and callee.base:
        return callee.base, _operators(given)
    if is_operator(callee) and given:
        return value_of(given[0]), _operators([call.at(call.node.func)])
    if is_fluent(callee) and callee.base:
        return callee.base, [Operator(operator_name(callee), call)]
    return None


def _operators(sites: list[Site[Any]]) -> list[Operator]:
    found = []
    for site in sites:
        value = value_of(site)
        made = value.site if is_operator(value) else None
        if made and called_name(made) in ("reactivex.compose", "reactivex.pipe"):
            found += _operators(arguments(made))
        else:
            found.append(
                Operator(operator_name(value.base) if made and value.base else "", made or site)
            )
    return found


def bridge_at(site: Site[Any]) -> Bridge | None:
    """For `await stream`, `await wait_for(stream, t)` and `stream.run()`."""
    subject: Site[Any] | None = None
    if type(site.node) is cst.Await:
        subject = site.at(site.node.expression)
        while subject and called_name(subject) in ("asyncio.wait_for", "asyncio.shield"):
            subject = argument(subject, 0)
    elif type(site.node) is cst.Call and last_name(site.node) == "run":
        subject = receiver(site)
    stream = stream_of(subject) if subject else None
    if subject is None or stream is None or not stream.is_rxpy:
        return None
    return Bridge(stream, subject, site, blocks=type(site.node) is cst.Call)


class Subscription(NamedTuple):
    stream: Stream | None
    """None where only the keywords show that it is an Rx subscription."""
    on_next: Site[Any] | None
    on_error: Site[Any] | None
    on_completed: Site[Any] | None


_CALLBACKS = (
    ("on_next", "asend", "send"),
    ("on_error", "athrow", "throw"),
    ("on_completed", "aclose", "close"),
)


def subscription_at(call: Site[cst.Call]) -> Subscription | None:
    subject = receiver(call)
    if subject is None or last_name(call.node) not in (
        "subscribe",
        "subscribe_",
        "subscribe_async",
    ):
        return None
    stream = stream_of(subject)
    if stream is None:
        is_spelled_as_rx = argument(call, None, "on_next", "on_completed") is not None
        if not (is_spelled_as_rx and reaches_rx(call.module)) or value_of(subject).scope:
            return None
    first = argument(call, 0, "observer")
    made = value_of(first).site if first else None
    if made and called_name(made) in ("reactivex.Observer", "aioreactive.AsyncAnonymousObserver"):
        call = made
    return Subscription(
        stream, *(argument(call, at, *names) for at, names in enumerate(_CALLBACKS))
    )
