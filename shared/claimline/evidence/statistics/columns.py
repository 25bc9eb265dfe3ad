"""What each column of a table is for: periods, places, labels, units, flags or values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from claimline.documents.sheets import Value
from claimline.evidence.statistics.frames import Frame
from claimline.evidence.statistics.headings import period_in, text_of, unmarked
from claimline.evidence.statistics.numbers import (
    NotUnderstood,
    decimal_marks,
    is_missing,
    is_number,
)
from claimline.language.places import code_of
from claimline.method.messages import message

Role = Literal["period", "part_of_year", "place", "label", "unit", "flag", "value", "ignored"]

_BY_HEADING: dict[Role, str] = {
    "ignored": r"(?:.*[ _])?(?:codes?|id|iso\w*)|rank|notes?|footnotes?|comments?|sources?|#"
    r"|remar(?:k|que)s?|commentaires?|(?:checked|updated|entered|verified)(?: by)?|author|version"
    r"|publisher|provider|licen[cs]e|url|link|file(?: ?name)?|extra"
    r"|dataflow|last update|freq\w*|unnamed: \d+",
    "unit": r"unit(?:s|é|és|[ _]of[ _]measure)?",
    "flag": r"(?:obs[ _])?(?:flags?|status|statut)",
    "part_of_year": r"month|mois|quarter|trimestre",
    "label": r"[aâ]ge(?: group)?",
}
_TIME = re.compile(
    r"(?:\w+[ _])?(?:years?|ann[ée]es?|date|time|p[ée]riode?|month|mois|quarter|trimestre|day)",
    re.I,
)
_PLACE = re.compile(
    r"\b(?:country|pays|entity|geo|area|r[ée]gion|state|province|county|city|town|ville|commune|district|"
    r"d[ée]partement|place|location|territory|borough)",
    re.IGNORECASE,
)
# Under any heading, these say nothing of what is measured.
_OF_THE_RECORD = re.compile(
    r"checked|verified|reviewed|approved|final|provisional|published|actual|official|ok|x|none"
    r"|true|v[ée]rifi[ée]|valid[ée]|d[ée]finitif|provisoire|v\d[\d.]*|https?://\S+",
    re.IGNORECASE,
)
_MOSTLY = 0.6
_SAMPLE = 20_000


@dataclass
class Column:
    at: int
    headings: list[str]
    role: Role = "label"
    decimal: str = "."

    @property
    def heading(self) -> str:
        return " ".join(self.headings)


def columns_of(frame: Frame, separator: str, *, numbered_notes: bool) -> list[Column]:
    """Split a table into columns with their headings and cells, or raise `NotUnderstood`."""
    columns = [
        Column(
            at,
            [
                each if period_in(each) else unmarked(each, numbered_notes=numbered_notes)
                for each in headings
            ],
        )
        for at, headings in enumerate(frame.headings())
    ]
    for _, row in frame.rows:
        if any(cell != "" for cell in row[len(columns) :]) and separator:
            raise NotUnderstood(
                message(
                    "table.long_row",
                    "the row of “{row}” has more cells than there are headings",
                    row=text_of(row[0]),
                )
            )
    cells = [
        [row[c.at] for _, row in frame.rows if c.at < len(row) and row[c.at] != ""] for c in columns
    ]
    samples = [
        [cell for cell in each[:: len(each) * len(columns) // _SAMPLE + 1] if not is_missing(cell)]
        for each in cells
    ]
    for column, sample in zip(columns, samples, strict=True):
        column.role = _role(column, sample)
    _find_period(columns, samples)
    _find_place(columns, samples)
    _find_decimal_marks([(c, cells[c.at]) for c in columns if c.role == "value"], separator)
    return columns


def is_a_place(heading: str) -> bool:
    return _PLACE.search(heading) is not None


def _share(sample: list[Value], test: Callable[[Value], object]) -> float:
    return sum(bool(test(cell)) for cell in sample) / len(sample) if sample else 0.0


def _role(column: Column, sample: list[Value]) -> Role:
    if not sample:
        return "ignored"
    named = next(
        (role for role, form in _BY_HEADING.items() if re.fullmatch(form, column.heading, re.I)),
        None,
    )
    if named and not code_of(column.heading):
        return named
    is_of_a_period = any(map(period_in, column.headings)) and any(map(is_number, sample))
    if _share(sample, is_number) < _MOSTLY and not is_of_a_period:
        is_idle = len(set(sample)) == 1 and _OF_THE_RECORD.fullmatch(text_of(sample[0]))
        return "ignored" if is_idle else "label"
    return "value" if column.headings else "ignored"


def _find_period(columns: list[Column], samples: list[list[Value]]) -> None:
    def holds_periods(column: Column) -> bool:
        sample = samples[column.at]
        expected = _TIME.fullmatch(column.heading) or column.at == 0 or column.role == "label"
        return bool(expected) and _share(sample, period_in) >= (
            _MOSTLY / 2 if _TIME.fullmatch(column.heading) else _MOSTLY
        )

    found = list(filter(holds_periods, columns))
    across = any(period_in(each) for column in columns for each in column.headings)
    for column in found:
        column.role = "ignored"
    if found:
        finest = min(
            found, key=lambda c: min(p[0].months for p in map(period_in, samples[c.at]) if p)
        )
        finest.role = "period"
    elif not across and (
        time := next((c for c in columns if _TIME.fullmatch(c.heading) and samples[c.at]), None)
    ):
        raise NotUnderstood(
            message(
                "table.no_period",
                "“{cell}” under “{heading}” is no year, quarter or month; write it as 2024-03",
                cell=text_of(samples[time.at][0]),
                heading=time.heading,
            )
        )


def _find_place(columns: list[Column], samples: list[list[Value]]) -> None:
    labels = [column for column in columns if column.role == "label"]

    def likelihood(column: Column) -> tuple[bool, bool, int]:
        known = _share(samples[column.at], lambda cell: code_of(text_of(cell))) >= _MOSTLY / 2
        return known, is_a_place(column.heading), -column.at

    across = [column for column in columns if column.role == "value"]
    if labels and not (sum(bool(code_of(c.heading)) for c in across) >= _MOSTLY * len(across)):
        best = max(labels, key=likelihood)
        # One text on every row, such as "Malaria", is part of what is measured.
        if any(likelihood(best)[:2]) or len(set(samples[best.at])) > 1:
            best.role = "place"


def _find_decimal_marks(columns: list[tuple[Column, list[Value]]], separator: str) -> None:
    found = [decimal_marks(cells) for _, cells in columns]
    anywhere = set().union(*(marks for marks, _ in found))
    for (column, _), (marks, doubtful) in zip(columns, found, strict=True):
        if len(marks) > 1:
            raise NotUnderstood(
                message(
                    "table.mixed_decimals",
                    "“{heading}” has both decimal points and decimal commas",
                    heading=column.heading,
                )
            )
        marks = marks or anywhere
        if doubtful and (len(marks) > 1 or (not marks and separator in (";", "\t"))):
            raise NotUnderstood(
                message(
                    "table.doubtful_number",
                    "“{cell}” may have decimals or thousands; write it with no thousands mark",
                    cell=doubtful,
                )
            )
        column.decimal = min(marks, default=".")
