"""What a table gives as its receipt: cells, and the working on them."""

from collections.abc import Iterator, Sequence
from math import floor, log10

from pydantic import Field

from claimline.figures.series.operations import Operation
from claimline.method.constants import RECEIPT_MAX_CHARS
from claimline.method.messages import message, sentences
from claimline.method.model import Model, Worded

_QUOTED_CELLS = 6
_HAIR = 1e-9


class TableCell(Model):
    row: str
    column: str
    period: str
    """`2019`, `2019-Q3`, `2019-03` or `2019/20`. Empty where the table gives none."""
    value: float
    place: str = ""
    """Its row or its column, whichever says where."""


class Sum(Model):
    operation: Operation
    cells: tuple[int, ...]
    """Their places in the list of cells."""
    result: float
    low: float | None = None
    high: float | None = None
    """The results that would bear the claim out lie between these."""
    denied: bool = False
    """The claim is that it is not so."""

    @property
    def agrees(self) -> bool:
        hair = _HAIR * abs(self.result)
        above = self.low is None or self.result >= self.low - hair
        return (above and (self.high is None or self.result <= self.high + hair)) != self.denied


class ChartLine(Model):
    place: str
    points: tuple[tuple[str, float], ...]


class Claimed(Model):
    """A mark on the chart: the period that the claim is about, and the value that it implies."""

    period: str
    value: float | None = None


class TableFigures(Worded):
    prose = ("working",)

    series: str
    unit: str
    cells: tuple[TableCell, ...] = Field(min_length=1)
    working: str
    sums: tuple[Sum, ...] = ()
    lines: tuple[ChartLine, ...] = ()
    claimed: tuple[Claimed, ...] = ()

    @property
    def quote(self) -> str:
        """Write the first few cells as text, to serve as the receipt's quotation."""
        texts = [cell_text(cell, self.unit) for cell in self.cells[:_QUOTED_CELLS]]
        while texts[1:] and len("; ".join(texts)) > RECEIPT_MAX_CHARS:
            texts.pop()
        return "; ".join(texts)


def cell_text(cell: TableCell, unit: str) -> str:
    heads = dict.fromkeys(filter(None, (cell.row, cell.column, cell.period)))
    return f"{', '.join(heads)}: {cell.value:.15g}" + (f" ({unit})" if unit else "")


class _Shown(float):
    """A number that English writes with commas, and that a catalogue writes in its own way."""

    def __format__(self, _: str) -> str:
        return f"{float(self):,.15g}"


def shown(value: float, digits: int = 4) -> float:
    """Round a value to a few significant digits for display, but never to the left of the point."""
    decimals = max(digits - 1 - floor(log10(abs(value))), 0) if value else 0
    return _Shown(round(value, decimals))


def working_of(sums: Sequence[Sum], cells: Sequence[TableCell]) -> str:
    """Describe a table's sums in words, such as "12.4 in 2015, 6.2 in 2025: down 50%"."""
    several = len({cell.place for cell in cells}) > 1
    return sentences(*_workings(sums, cells, several))


def _workings(sums: Sequence[Sum], cells: Sequence[TableCell], several: bool) -> Iterator[str]:
    shown_later = {
        at for each in sums if each.operation != "level" for at in (each.cells[0], each.cells[-1])
    }
    for each in sums:
        used = [cells[at] for at in each.cells]
        if each.operation != "level":
            yield _working(each, used, several)
        elif each.cells[0] not in shown_later:
            yield message("cells.level", "{cell}.", cell=_said(used[0], several))


def _said(cell: TableCell, with_place: bool) -> str:
    value = shown(cell.value, 5)
    if with_place and cell.period:
        return message(
            "cells.place_period",
            "{value} for {place} in {period}",
            value=value,
            place=cell.place,
            period=cell.period,
        )
    if cell.period:
        return message("cells.period", "{value} in {period}", value=value, period=cell.period)
    return message(
        "cells.place", "{value} for {place}", value=value, place=cell.place or cell.column
    )


def _working(done: Sum, used: Sequence[TableCell], several: bool) -> str:
    first, last = _said(used[0], several), _said(used[-1], several)
    if done.operation in ("highest", "lowest"):
        rank, rival = int(done.result), _said(used[1], several)
        if done.operation == "highest":
            return message(
                "cells.highest",
                "{first}: number {rank} of {count}, from the highest. "
                "The highest of the others is {rival}.",
                first=first,
                rank=rank,
                count=len(used),
                rival=rival,
            )
        return message(
            "cells.lowest",
            "{first}: number {rank} of {count}, from the lowest. "
            "The lowest of the others is {rival}.",
            first=first,
            rank=rank,
            count=len(used),
            rival=rival,
        )
    return message(
        "cells.pair",
        "{first}, {last}: {outcome}.",
        first=first,
        last=last,
        outcome=_outcome(done, len(used), several),
    )


def _outcome(done: Sum, count: int, several: bool) -> str:
    size = shown(abs(done.result), 3)
    if done.operation == "mean":
        return message(
            "cells.mean",
            "the mean of {count} values is {mean}",
            count=count,
            mean=shown(done.result),
        )
    if done.operation == "ratio":
        return message("cells.ratio", "{size} times as much", size=size)
    if done.operation == "rises":
        return message("cells.rises", "up in {size} of {count} years", size=size, count=count - 1)
    if done.operation == "falls":
        return message("cells.falls", "down in {size} of {count} years", size=size, count=count - 1)
    if not done.result:
        return message("cells.same", "the same")
    by = message("cells.percent", "{size}%", size=size) if done.operation == "change" else size
    if several:
        return (
            message("cells.more", "{by} more", by=by)
            if done.result > 0
            else message("cells.less", "{by} less", by=by)
        )
    return (
        message("cells.up", "up {by}", by=by)
        if done.result > 0
        else message("cells.down", "down {by}", by=by)
    )
