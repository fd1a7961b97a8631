"""The verdicts on the sleeps, for people and for programs."""

import json
from collections.abc import Iterable, Iterator, Mapping

from reactlint.base.findings import shown_path
from reactlint.prove.sleeps.cures.verification import Timing
from reactlint.prove.sleeps.verdicts import Judgement, Remedy, Verdict
from reactlint.reports.text import counted, printable

_MEANINGS = {
    Verdict.FAILS_WHEN_LATE: "these sleeps race a real timer, so a test fails if they run late",
    Verdict.NEEDS_THE_WAIT: "a test fails without these sleeps, so it flakes if the work is slow",
    Verdict.PASSES_WITHOUT: "the tests pass without these sleeps, which may not be needed",
    Verdict.NOT_JUDGED: "the experiments gave no answer for these sleeps",
}
_REFUSALS = {
    Remedy.VIRTUAL_CLOCK: "no virtual clock",
    Remedy.DELETE: "not deleted",
    Remedy.RETRY: "no retry",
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
            "remedy": judgement.remedy,
            "refusals": judgement.refusals,
            "advice": judgement.advice,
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
    """Return every sleep that is a fault or has a cure, and only the longest of the others."""
    lines: list[str] = []
    for verdict in Verdict:
        chosen = _longest_first(judgements, verdict)
        kept = [judgement for judgement in chosen if judgement.remedy is Remedy.KEEP]
        rest = kept[_HARMLESS_SHOWN:] if verdict in _HARMLESS else []
        if shown := [judgement for judgement in chosen if judgement not in rest]:
            lines.append(f"{verdict}: {_MEANINGS[verdict]}")
            lines += (line for judgement in shown for line in _describe(judgement))
            if rest:
                more = f"{len(rest)} more, {_total(rest)} in all"
                lines.append(f"  and {more}; --output-format json lists them")
            lines.append("")
    return "".join(printable(line) + "\n" for line in lines)


def summary(judgements: list[Judgement], timings: Mapping[str, Timing]) -> str:
    if not judgements:
        return "No fixed sleeps in the test flow."
    verdicts = _tally([judgement.verdict for judgement in judgements], Verdict)
    text = f"{counted(len(judgements), 'sleep')}: {verdicts}."
    cured = [judgement for judgement in judgements if judgement.remedy is not Remedy.KEEP]
    if not cured:
        return text
    remedies = _tally([judgement.remedy for judgement in cured], Remedy)
    verb = "Cured" if all(judgement.fixed for judgement in cured) else "--fix can cure"
    before = sum(timing.before for timing in timings.values())
    after = sum(timing.after for timing in timings.values())
    return (
        f"{text}\n{verb} {len(cured)} ({remedies}): "
        f"{counted(len(timings), 'test')} went from {before:.2f} s to {after:.2f} s."
    )


def _tally(values: list[str], kinds: Iterable[str]) -> str:
    return ", ".join(f"{values.count(kind)} {kind}" for kind in kinds if kind in values)


def _total(judgements: list[Judgement]) -> str:
    return f"{round(sum(judgement.seconds for judgement in judgements), 3):g} s"


def _longest_first(judgements: list[Judgement], verdict: Verdict) -> list[Judgement]:
    chosen = (judgement for judgement in judgements if judgement.verdict is verdict)
    return sorted(chosen, key=lambda judgement: -judgement.seconds)


def _describe(judgement: Judgement) -> Iterator[str]:
    candidate, tests = judgement.candidate, judgement.tests
    cost = f"  {_total([judgement])} in {counted(len(tests), 'test')}" if tests else ""
    remedy = "" if judgement.verdict is Verdict.NOT_JUDGED else f"  remedy: {judgement.remedy}"
    state = ", applied" if judgement.fixed else ""
    yield f"  {shown_path(candidate.path)}:{candidate.line}{cost}{remedy}{state}"
    if judgement.detail:
        about = f"{judgement.witness}: " if judgement.witness else ""
        yield f"    {about}{_first_line(judgement.detail)}"
    if judgement.verdict not in _HARMLESS:
        others = [test for test in tests if test != judgement.witness]
        yield from (f"    also reached by {test}" for test in others[:_TESTS_SHOWN])
        if len(others) > _TESTS_SHOWN:
            yield f"    and {len(others) - _TESTS_SHOWN} more"
    if judgement.note:
        yield f"    note: {_first_line(judgement.note)}"
    if judgement.advice:
        for refused, reason in judgement.refusals.items():
            yield f"    {_REFUSALS[refused]}: {_first_line(reason)}"
        yield f"    by hand: {judgement.advice}"


def _first_line(text: str) -> str:
    line = text.partition("\n")[0]
    return line if len(line) <= _MAX_DETAIL else line[:_MAX_DETAIL] + "..."
