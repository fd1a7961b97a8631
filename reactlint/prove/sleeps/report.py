"""The verdicts on the sleeps, for people and for programs."""

import json
from collections import Counter
from collections.abc import Iterator

from reactlint.base.findings import shown_path
from reactlint.prove.sleeps.verdicts import Judgement, Verdict
from reactlint.reports.text import counted, printable

_ADVICE = {
    Verdict.FAILS_WHEN_LATE: "it races a real timer; use a virtual clock",
    Verdict.NEEDS_THE_WAIT: "it flakes wherever the work is slower; wait on the condition",
    Verdict.PASSES_WITHOUT: "a quiet window or dead time; use `consistently`, or delete it",
    Verdict.NOT_JUDGED: "the experiments say nothing of it",
}
_HARMLESS = (Verdict.PASSES_WITHOUT, Verdict.NOT_JUDGED)
_HARMLESS_SHOWN = 5
_TESTS_SHOWN = 3
_MAX_DETAIL = 240


def as_json(judgements: list[Judgement]) -> str:
    sleeps = [
        {
            "path": shown_path(judgement.candidate.path),
            "line": judgement.candidate.line,
            "verdict": judgement.verdict,
            "tests": judgement.tests,
            "seconds": judgement.seconds,
            "fixed": judgement.fixed,
            "witness": judgement.witness,
            "detail": judgement.detail,
            "note": judgement.note,
        }
        for verdict in Verdict
        for judgement in _longest_first(judgements, verdict)
    ]
    return json.dumps({"version": 1, "sleeps": sleeps}, indent=2) + "\n"


def as_text(judgements: list[Judgement]) -> str:
    """Return every sleep that is a fault, and only the longest of the others."""
    lines: list[str] = []
    for verdict in Verdict:
        chosen = _longest_first(judgements, verdict)
        shown = chosen[:_HARMLESS_SHOWN] if verdict in _HARMLESS else chosen
        if shown:
            lines.append(f"{verdict}: {_ADVICE[verdict]}")
            lines += (line for judgement in shown for line in _describe(judgement))
            if rest := chosen[len(shown) :]:
                more = f"{len(rest)} more, {_total(rest)} in all"
                lines.append(f"  and {more}; --output-format json lists them")
            lines.append("")
    return "".join(printable(line) + "\n" for line in lines)


def summary(judgements: list[Judgement]) -> str:
    if not judgements:
        return "No fixed sleeps in the test flow."
    counts = Counter(judgement.verdict for judgement in judgements)
    kinds = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    text = f"{counted(len(judgements), 'sleep')}: {kinds}."
    if judged := [each for each in judgements if each.verdict is not Verdict.NOT_JUDGED]:
        text += f" Replacing those judged would save up to {_total(judged)} a run."
    if fixed := [judgement for judgement in judgements if judgement.fixed]:
        text += f" Rewrote {len(fixed)}, which slept for {_total(fixed)}."
    return text


def _total(judgements: list[Judgement]) -> str:
    return f"{round(sum(judgement.seconds for judgement in judgements), 3):g} s"


def _longest_first(judgements: list[Judgement], verdict: Verdict) -> list[Judgement]:
    chosen = (judgement for judgement in judgements if judgement.verdict is verdict)
    return sorted(chosen, key=lambda judgement: -judgement.seconds)


def _describe(judgement: Judgement) -> Iterator[str]:
    candidate, tests = judgement.candidate, judgement.tests
    cost = f"  {_total([judgement])} in {counted(len(tests), 'test')}" if tests else ""
    state = ", rewritten" if judgement.fixed else ""
    yield f"  {shown_path(candidate.path)}:{candidate.line}{cost}{state}"
    if judgement.detail:
        about = f"{judgement.witness}: " if judgement.witness else ""
        yield f"    {about}{_first_line(judgement.detail)}"
    if judgement.verdict not in _HARMLESS:
        others = [test for test in tests if test != judgement.witness]
        yield from (f"    {test}" for test in others[:_TESTS_SHOWN])
        if len(others) > _TESTS_SHOWN:
            yield f"    and {len(others) - _TESTS_SHOWN} more"
    if judgement.note:
        yield f"    note: {_first_line(judgement.note)}"


def _first_line(text: str) -> str:
    line = text.partition("\n")[0]
    return line if len(line) <= _MAX_DETAIL else line[:_MAX_DETAIL] + "..."
