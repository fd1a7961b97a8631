"""The verdicts, for people and for programs."""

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
_TESTS_SHOWN = 3
_MAX_DETAIL = 240


def as_json(judgements: list[Judgement]) -> str:
    sleeps = [
        {
            "path": shown_path(it.candidate.path),
            "line": it.candidate.line,
            "verdict": it.verdict,
            "tests": it.tests,
            "seconds": it.seconds,
            "fixed": it.fixed,
            "witness": it.witness,
            "detail": it.detail,
            "note": it.note,
        }
        for it in _ranked(judgements)
    ]
    return json.dumps({"version": 1, "sleeps": sleeps}, indent=2) + "\n"


def as_text(judgements: list[Judgement]) -> str:
    lines: list[str] = []
    for verdict in Verdict:
        if chosen := [it for it in _ranked(judgements) if it.verdict is verdict]:
            lines += [
                f"{verdict}: {_ADVICE[verdict]}",
                *(it for one in chosen for it in _lines(one)),
                "",
            ]
    return "".join(printable(line) + "\n" for line in lines)


def summary(judgements: list[Judgement]) -> str:
    if not judgements:
        return "No fixed sleeps in the test flow."
    counts = Counter(it.verdict for it in judgements)
    kinds = ", ".join(f"{counts[it]} {it}" for it in Verdict if counts[it])
    judged = [it for it in judgements if it.verdict is not Verdict.NOT_JUDGED]
    text = f"{counted(len(judgements), 'sleep')}: {kinds}."
    if judged:
        text += f" Replacing those judged would save up to {_total(judged)} a run."
    if fixed := [it for it in judgements if it.fixed]:
        text += f" Rewrote {len(fixed)}, which slept for {_total(fixed)}."
    return text


def _total(judgements: list[Judgement]) -> str:
    return f"{round(sum(it.seconds for it in judgements), 3):g} s"


def _ranked(judgements: list[Judgement]) -> list[Judgement]:
    return sorted(judgements, key=lambda it: (list(Verdict).index(it.verdict), -it.seconds))


def _lines(judgement: Judgement) -> Iterator[str]:
    candidate, tests = judgement.candidate, judgement.tests
    cost = f"  {_total([judgement])} in {counted(len(tests), 'test')}" if tests else ""
    state = ", rewritten" if judgement.fixed else ""
    yield f"  {shown_path(candidate.path)}:{candidate.line}{cost}{state}"
    if judgement.detail:
        about = f"{judgement.witness}: " if judgement.witness else ""
        yield f"    {about}{_brief(judgement.detail)}"
    others = [it for it in tests if it != judgement.witness]
    yield from (f"    {it}" for it in others[:_TESTS_SHOWN])
    if len(others) > _TESTS_SHOWN:
        yield f"    and {len(others) - _TESTS_SHOWN} more"
    if judgement.note:
        yield f"    note: {_brief(judgement.note)}"


def _brief(text: str) -> str:
    line = text.partition("\n")[0]
    return line if len(line) <= _MAX_DETAIL else line[:_MAX_DETAIL] + "..."
