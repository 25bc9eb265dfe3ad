"""A table's receipt: the cells that were used, the working, and the text that is kept of them."""

from collections.abc import Iterator, Sequence
from math import isfinite

from claimline.figures.series.bands import Band
from claimline.figures.series.operations import result_of
from claimline.figures.series.periods import YEAR, Period, month_of
from claimline.figures.series.question import Question
from claimline.figures.series.series import Cell, Series
from claimline.figures.series.steps import Step
from claimline.method.ids import sha256
from claimline.method.report.cells import (
    ChartLine,
    Claimed,
    Sum,
    TableCell,
    TableFigures,
    cell_text,
    working_of,
)
from claimline.method.report.own_documents import is_own_document, own_file
from claimline.method.report.source import Receipt
from claimline.ports.evidence import Document

_MOST_POINTS, _POINTS_AROUND = 60, 12
_MOST_LINES = 3
_NO_CLAIM = Band(*(float("nan"),) * 4)


def figures_of(series: Series, steps: Sequence[Step], question: Question) -> TableFigures:
    used = list(dict.fromkeys(cell for step in steps for cell in step.cells))
    cells = tuple(_cell(series, cell) for cell in used)
    at = {cell: number for number, cell in enumerate(used)}
    sums = tuple(
        Sum(
            operation=step.operation,
            cells=tuple(at[cell] for cell in step.cells),
            result=step.result,
            low=step.band.low if isfinite(step.band.low) else None,
            high=step.band.high if isfinite(step.band.high) else None,
            denied=question.negated,
        )
        for step in steps
    )
    places = list(dict.fromkeys(cell.place for cell in used))[:_MOST_LINES]
    return TableFigures(
        series=series.title,
        unit=series.unit,
        cells=cells,
        working=working_of(sums, cells),
        sums=sums,
        lines=tuple(_line(series, place, steps, question) for place in places),
        claimed=tuple(filter(None, map(_claimed, steps))),
    )


def steps_to_show(series: Series, question: Question) -> list[Step]:
    """Return the cells nearest to what is asked, where the series decides nothing."""
    periods: list[Period | None] = [time.period for time in question.times if time.period]
    if len(periods) < 2 and (not periods or question.times[0].role == "start"):
        periods.append(None)
    shown: list[Cell] = []
    for place in question.places[:_MOST_LINES]:
        ended = [c for c in series.facts(place).values() if c.period.has_ended(question.as_of)]
        for period in periods if ended else ():
            end = period.end if period else month_of(question.as_of)
            shown.append(min(reversed(ended), key=lambda cell: abs(cell.period.end - end)))
    return [Step("level", (cell,), _NO_CLAIM) for cell in dict.fromkeys(shown)]


def receipt_of(document: Document, figures: TableFigures) -> tuple[Receipt, str]:
    """Return the receipt, and the text to keep under its hash."""
    text = "\n".join(dict.fromkeys(lines_of(figures)))
    receipt = Receipt(
        quote=figures.quote,
        retrieved_at=document.retrieved_at,
        sha256=sha256(text),
        link=document.url,
        file=own_file(document.url),
        trusted=document.trusted and not is_own_document(document.url),
    )
    return receipt, text


def lines_of(figures: TableFigures) -> Iterator[str]:
    """Yield all that the figures take from their table, a line for each cell."""
    yield figures.series
    yield figures.quote
    yield from (cell_text(cell, figures.unit) for cell in figures.cells)
    for line in figures.lines:
        yield from (f"{line.place}, {period}: {value!r}" for period, value in line.points)


def is_in(series: Series, figures: TableFigures) -> bool:
    """Return whether the series has every cell and every point of the chart."""
    points = [(c.place, c.period, c.value) for c in figures.cells]
    points += [(line.place, *point) for line in figures.lines for point in line.points]
    same = (series.title, series.unit) == (figures.series, figures.unit)
    return same and all(
        series.values.get(place, {}).get(period) == value for place, period, value in points
    )


def is_rightly_worked(figures: TableFigures, stance: str | None) -> bool:
    """Do each sum again, and return whether it gives the stated result, working and stance."""
    try:
        results = [
            result_of(s.operation, [figures.cells[at].value for at in s.cells])
            for s in figures.sums
        ]
        working = working_of(figures.sums, figures.cells)
    except (IndexError, ZeroDivisionError):
        return False
    agree = all(each.agrees for each in figures.sums)
    same = results == [each.result for each in figures.sums] and working == figures.working
    return same and bool(results) and (stance is None or agree == (stance == "supports"))


def _cell(series: Series, cell: Cell) -> TableCell:
    row, column = series.heads(cell)
    return TableCell(
        row=row, column=column, period=cell.period.label, value=cell.value, place=cell.place
    )


def _line(series: Series, place: str, steps: Sequence[Step], question: Question) -> ChartLine:
    """Return the place's values around those that were used, up to the day of the claim."""
    used = [cell.period for step in steps for cell in step.cells]
    months = used[0].months
    cells = [
        c
        for p, c in series.facts(place).items()
        if p.months == months and p.has_ended(question.as_of)
    ]
    first = min(used).first - max(_POINTS_AROUND * months, 2 * YEAR)
    cells = [
        c for c in cells if first <= c.period.first <= max(used).first + _POINTS_AROUND * months
    ]
    marked = {period for step in steps for period in (step.cells[0].period, step.cells[-1].period)}
    marked |= {step.cells[1].period for step in steps if step.cells[1:]}
    stride = len(cells) // _MOST_POINTS + 1
    kept = (c for at, c in enumerate(cells) if at % stride == 0 or c.period in marked)
    return ChartLine(place=place, points=tuple((c.period.label, c.value) for c in kept))


def _claimed(step: Step) -> Claimed | None:
    """Return where the claim would put the series."""
    said, first, last = step.band.said, step.cells[0], step.cells[-1]
    if step.operation in ("highest", "lowest"):
        return Claimed(period=first.period.label)
    if said is None:
        return Claimed(period=last.period.label)
    implied = {
        "change": first.value * (1 + said / 100),
        "difference": first.value + said,
        "ratio": first.value * said,
    }
    return Claimed(period=last.period.label, value=implied.get(step.operation, said))
