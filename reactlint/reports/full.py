"""The `full` format: each finding with its labelled source lines, in colour on a terminal."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from reactlint.base.findings import Finding, Report, Span
from reactlint.reports.text import place, printable

Piece = tuple[str, str]
"""A piece of text, with the rich style in which it is shown."""

_COLOURS = {"error": "bold red", "warning": "bold yellow"}
_FRAME = "blue"
_MAX_WIDTH = 160
_MAX_HELP_REPEATS = 3


def render(report: Report) -> str:
    return "".join(
        text for finding in _without_repeated_help(report) for text, _ in _pieces(finding)
    )


def show(report: Report) -> None:
    """Print the report in colour."""
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False, soft_wrap=True)
    for finding in _without_repeated_help(report):
        console.print(Text.assemble(*_pieces(finding)), end="")


def _without_repeated_help(report: Report) -> Iterator[Finding]:
    """Yield the findings, and leave out a help line once it has been shown a few times."""
    given: Counter[str] = Counter()
    for finding in report.findings:
        given[finding.help] += 1
        is_repeated = given[finding.help] > _MAX_HELP_REPEATS
        yield finding._replace(help="") if is_repeated else finding


def _pieces(finding: Finding) -> Iterator[Piece]:
    """Yield the styled pieces of one finding's text."""
    colour = _COLOURS[finding.severity]
    yield f"{finding.severity}[{finding.code}]", colour
    yield f" {finding.name}: {printable(finding.message)}\n", "bold"
    primary = finding.span
    spans = sorted(
        [primary, *finding.related],
        key=lambda span: (span.path != primary.path, span.path, span.region),
    )
    gutter = max(2, *(len(str(span.region.line)) for span in spans))
    for path, grouped in groupby(spans, key=lambda span: span.path):
        group = list(grouped)
        yield f"{' ' * gutter}{'-->' if path == primary.path else ':::'} ", _FRAME
        yield place(primary if path == primary.path else group[0]) + "\n", ""
        shown: tuple[int, str] | None = None
        for span in (span for span in group if span.source_line):
            line = span.region.line
            text, margin, width = _excerpt(span)
            if shown and line > shown[0] + 1:
                yield f"{' ' * gutter} :\n", _FRAME
            if shown != (line, text):
                yield f"{line:>{gutter}} | ", _FRAME
                yield text + "\n", ""
            shown = line, text
            mark, style = ("^", colour) if span is primary else ("-", _FRAME)
            yield f"{' ' * gutter} | ", _FRAME
            yield f"{' ' * margin}{mark * width} {printable(span.label)}".rstrip() + "\n", style
    if finding.help:
        yield "help: ", "bold cyan"
        yield printable(finding.help) + "\n", ""
    if finding.replay:
        yield "replay: ", "bold cyan"
        yield printable(finding.replay) + "\n", ""
    if finding.fix:
        flags = "--fix" if finding.fix.safe else "--fix --unsafe-fixes"
        yield "fix: ", "bold cyan"
        yield f"{printable(finding.fix.title)} ({flags})\n", ""
    yield "\n", ""


def _excerpt(span: Span) -> tuple[str, int, int]:
    """Return the line as it is shown, the width before the span, and the width of the span."""
    line, region = span.source_line.rstrip(), span.region
    start = region.column - 1
    end = region.end_column - 1 if region.end_line == region.line else len(line)
    parts = [line[:start], line[start:end], line[end:]]
    if len(line) > _MAX_WIDTH:
        third = _MAX_WIDTH // 3
        parts[0] = parts[0] if len(parts[0]) <= third else "…" + parts[0][-third:]
        parts[1:] = [part if len(part) <= third else part[:third] + "…" for part in parts[1:]]
    before, marked, rest = (printable(part.replace("\t", "    ")) for part in parts)
    return before + marked + rest, _display_width(before), max(1, _display_width(marked))


def _display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
