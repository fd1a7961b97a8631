"""Looks up the effect of one call in `effects.toml`, or guesses it from the call's name."""

import os
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.analysis.clocks import reads_the_clock
from reactlint.analysis.deadlines import is_deadline
from reactlint.analysis.handlers import only_logs
from reactlint.analysis.sleeps import sleep_at
from reactlint.analysis.spawns import Runner, spawn_at
from reactlint.config.settings import read_toml
from reactlint.inference import Kind, called_name, constant, value_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument, arguments, receiver

_RUN_THEIR_ARGUMENTS = ("gather", "run", "run_until_complete", "shield", "wait_for")


class Effect(Enum):
    """The kind of thing that a statement or a call does."""

    ACT = auto()
    """It changes the product or the machine. This is also the guess for an unknown call."""
    START = auto()
    """It starts work that runs concurrently with the test."""
    STOP = auto()
    """It cancels, closes, removes or resets something."""
    WAIT = auto()
    """It blocks until work that is already running has made progress."""
    SLEEP = auto()
    """It lets a fixed time pass."""
    READ = auto()
    """It returns a value and changes nothing."""
    CHECK = auto()
    """It asserts or raises."""
    RECORD = auto()
    """It stores a value in a container or an attribute."""
    LOG = auto()
    """It only prints or logs."""


class Action(NamedTuple):
    """One thing that a statement does."""

    site: Site[Any]
    """The call, `await`, loop, assertion or assignment that has the effect."""
    effect: Effect
    is_certain: bool = True
    """This is False if only the name of the call suggests the effect."""


def known_action(call: Site[cst.Call]) -> Action | None:
    """Return what a call does if it is a sleep, a spawn, or a library function of the table."""
    if sleep_at(call):
        return Action(call, Effect.SLEEP)
    if spawn := spawn_at(call):
        if spawn.runner in (Runner.THREAD, Runner.PROCESS):
            return Action(call, Effect.READ)  # Nothing runs until its `start()`.
        runs_to_its_end = spawn.runner is Runner.JOB and call.is_awaited
        return Action(call, Effect.ACT if runs_to_its_end else Effect.START, spawn.is_certain)
    if reads_the_clock(call):
        return Action(call, Effect.READ)
    if only_logs(call):
        return Action(call, Effect.LOG)
    effect = _listed_effect(called_name(call))
    if effect is Effect.WAIT and _is_told_not_to_block(call):
        effect = Effect.ACT
    return Action(call, effect) if effect else None


def is_only_a_wrapper(call: Site[cst.Call]) -> bool:
    """Return True for a call such as `wait_for(step(), 5)`, which only runs its arguments."""
    given = [argument for argument in call.node.args if not argument.keyword]
    if call.statement.keyword == "with" and not given[1:] and is_deadline(call):
        return True
    name = last_name(call.node)
    if name not in _RUN_THEIR_ARGUMENTS or not given:
        return False
    work = given if name == "gather" else given[:1]
    return all(isinstance(arg.value, cst.Call | cst.ListComp | cst.GeneratorExp) for arg in work)


def is_used(call: Site[cst.Call]) -> bool:
    """Return True if the result of a call is used, directly or through a wrapper."""
    outer_call = call.passed_to
    return (
        is_used(outer_call) if outer_call and is_only_a_wrapper(outer_call) else not call.is_dropped
    )


def guessed_action(call: Site[cst.Call]) -> Action:
    """Return what a call probably does, judged by its name and its arguments."""
    name = last_name(call.node)
    if receiver(call) and (effect := _table("methods").get(name)):
        takes_only_literals = all(given.is_literal for given in arguments(call))
        return Action(call, effect, is_certain=takes_only_literals or effect is Effect.RECORD)
    if (owner := receiver(call)) and owner.is_literal:
        return Action(call, Effect.READ)
    if _is_named_as_a_wait(call):
        return Action(call, Effect.WAIT, is_certain=False)
    # The verb leads the name, so `get_task` reads and `stop_server` stops.
    if is_used(call) and (vocabulary.READING.start(name) or vocabulary.QUESTION.start(name)):
        return Action(call, Effect.READ, is_certain=False)
    stops, starts = name in vocabulary.TIDYING, name in vocabulary.STARTING
    if stops and not vocabulary.STARTING.start(name):
        return Action(call, Effect.STOP, is_certain=False)
    return Action(call, Effect.START if starts else Effect.ACT, is_certain=False)


def _is_named_as_a_wait(call: Site[cst.Call]) -> bool:
    name, owner = last_name(call.node), receiver(call)
    if _is_told_not_to_block(call):
        return False
    if owner and called_name(owner).startswith("playwright.") and last_name(owner.node) == "expect":
        return True
    if name == "join":
        takes_items = any(not isinstance(constant(given), int | float) for given in arguments(call))
        return owner is not None and (not takes_items or call.is_dropped)
    if name == "result":
        return owner is not None and value_of(owner).kind not in (Kind.TASK, Kind.FUTURE)
    if name == "get":  # A queue's `get` takes no key, unlike a dictionary's.
        return all(argument.keyword for argument in call.node.args)
    is_a_retry = name in vocabulary.POLLING and vocabulary.words_of(name)[0] != "poll"
    return name in vocabulary.WAITING or vocabulary.RECEIVING.start(name) or is_a_retry


def _is_told_not_to_block(call: Site[cst.Call]) -> bool:
    """Return True for a call such as `get_nowait()`, `get(block=False)` or `wait(timeout=0)`."""
    name = last_name(call.node)
    blocks = argument(call, 0 if called_name(call) == "queue.Queue.get" else None, "block", "wait")
    limit = argument(call, 3 if name == "select" else None, "timeout")
    return name.endswith("nowait") or constant(blocks) is False or constant(limit) == 0


def _listed_effect(name: str) -> Effect | None:
    """Return the table's effect for a function, or for the module or class that contains it."""
    functions = _table("functions")
    if name in functions:
        return functions[name]
    while "." in name:
        name = name.rpartition(".")[0]
        if f"{name}." in functions:
            return functions[f"{name}."]
    return None


@cache
def _table(section: str) -> dict[str, Effect]:
    listed = read_toml(os.path.join(os.path.dirname(__file__), "effects.toml"))[section]
    return {
        name: Effect[effect.upper()] for effect, names in listed.items() for name in names.split()
    }
