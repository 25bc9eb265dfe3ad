"""From a sheet to its series, whether it is long or wide."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from claimline.documents.sheets import Sheet, Value
from claimline.evidence.statistics import headings
from claimline.evidence.statistics.columns import Column, Role, columns_of, is_a_place
from claimline.evidence.statistics.days import with_months
from claimline.evidence.statistics.frames import Frame, Row, frames_in
from claimline.evidence.statistics.headings import (
    FORECAST,
    TOTAL,
    name_and_unit,
    period_in,
    says_nothing,
    text_of,
)
from claimline.evidence.statistics.numbers import NotUnderstood, is_number, number_in
from claimline.figures.series.periods import TIMELESS, YEAR, Period, month_named
from claimline.figures.series.series import Layout, Series, scale_of
from claimline.language.places import code_of, mentions
from claimline.language.statistics import stems_of, vocabulary
from claimline.method.messages import message

MAX_SERIES = 5000
_MOST_LABELS_AS_MEASURES = 80
_YEARS = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.]\d)")
_SUMS_TO = 0.01


class About(NamedTuple):
    """What is known of a table from outside it: its file's name, or its metadata."""

    title: str = ""
    unit: str = ""
    description: str = ""
    stated: bool = False
    """The title is the table's own, and no stand-in."""
    sheet: str = ""


@dataclass
class Reading:
    series: list[Series] = field(default_factory=list)
    url: str | None = None
    not_understood: list[str] = field(default_factory=list)


class _Key(NamedTuple):
    name: str
    over: str
    unit: str
    column: str


def read_sheet(sheet: Sheet, about: About) -> Reading:
    """Return its series, and why any table with figures in it gave none."""
    reading = Reading()
    for frame in frames_in(with_months(sheet.rows)):
        if not any(_has_a_figure(row) for _, row in frame.rows):
            continue
        reading.url = reading.url or headings.address_in([*frame.above, *frame.below])
        try:
            reading.series += _Table(frame, sheet, about).series()
        except NotUnderstood as error:
            reading.not_understood.append(str(error))
    return reading


def _has_a_figure(row: Row) -> bool:
    """Return whether it has a number past its first cell, or a first one beside its period."""
    return any(map(is_number, row[1:])) or (is_number(row[0]) and any(map(period_in, row[1:])))


class _Table:
    def __init__(self, frame: Frame, sheet: Sheet, about: About) -> None:
        self._frame, self._about = frame, about
        if any(
            is_number(cell) and not period_in(cell) and not str(cell)[-1].isalpha()
            for cell in frame.header[0]
        ):
            raise NotUnderstood(message("table.no_headings", "it has no row of headings"))
        notes = [*frame.above, *frame.below]
        self._numbered = any(re.match(r"\d\.? +[A-Z]", note) for note in frame.below)
        self._forecast_marks = headings.forecast_marks(notes)
        self._columns = columns_of(frame, sheet.separator, numbered_notes=self._numbered)
        title, unit = headings.title_of([self._label(line) for line in frame.above])
        outside, outside_unit = name_and_unit(about.title)
        self._title = outside if about.stated or not title else title
        # Beside a title, a file's name matters only if it says of whom or of where.
        tells = stems_of(outside) & vocabulary().narrowing or any(mentions(outside))
        self._over = title if about.stated else outside if title and tells else ""
        if about.sheet and not (title or about.stated):
            self._title, self._over = name_and_unit(about.sheet)[0], outside
            outside_unit = name_and_unit(about.sheet)[1] or outside_unit
        elif about.sheet and stems_of(about.sheet) & vocabulary().narrowing:
            self._title = f"{self._title}, {about.sheet}"
        self._unit = about.unit or unit or headings.unit_in(notes) or outside_unit
        self._values: dict[_Key, dict[str, dict[str, float]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        self._forecasts: dict[_Key, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))

    def _with(self, role: Role) -> list[Column]:
        return [column for column in self._columns if column.role == role]

    def _label(self, cell: Value) -> str:
        return headings.unmarked(text_of(cell), numbered_notes=self._numbered)

    def series(self) -> list[Series]:
        values = self._with("value")
        if not values:
            raise NotUnderstood(
                message("table.no_numbers", "no column with a heading holds numbers")
            )
        across = any(period_in(each) for column in values for each in column.headings)
        places_across = not (across or self._with("place")) and self._are_places(values)
        layout: Layout = (
            "periods_across" if across else "places_across" if places_across else "long"
        )
        self._collect(values, layout)
        if not self._values:
            raise NotUnderstood(
                message("table.no_periods", "none of its numbers has a period that can be read")
            )
        if len(self._values) > MAX_SERIES:
            raise NotUnderstood(
                message(
                    "table.many_series",
                    "it holds over {limit:,} series, which is the limit",
                    limit=MAX_SERIES,
                )
            )
        found = _with_totals([self._series(key, layout) for key in self._values])
        return [*found, *(each for series in found for each in _by_label(series))]

    def _are_places(self, values: list[Column]) -> bool:
        """Return whether the columns may be of one measure: they name no units of their own."""
        plain = all(len(c.headings) == 1 and not name_and_unit(c.heading)[1] for c in values)
        known = sum(bool(code_of(column.heading)) for column in values)
        return 2 * known > len(values) or (plain and len(values) > 1)

    def _collect(self, values: list[Column], layout: Layout) -> None:
        heads = [(column, *self._head(column, values, layout)) for column in values]
        for place, labels, unit, when, row in self._rows():
            for column, key, own_place, own_when in heads:
                cell, dated = row[column.at] if column.at < len(row) else "", own_when or when
                if cell == "" or not (dated and (number := number_in(cell, column.decimal))):
                    continue
                if labels or unit or number.unit:
                    key = _labelled(key, tuple(labels), unit, number.unit)
                where, label = own_place or place, _label_of(dated[0])
                if self._values[key][where].setdefault(label, number.value) != number.value:
                    twice = ", ".join(filter(None, (where, key.name, label))) or message(
                        "table.one_heading", "one heading"
                    )
                    raise NotUnderstood(
                        message(
                            "table.two_values", "it has two different values for {what}", what=twice
                        )
                    )
                if (dated[1] or number.flag) and self._is_a_forecast(
                    number.flag, *dated[1].split("|")
                ):
                    self._forecasts[key][where].append(label)

    def _is_a_forecast(self, *marks: str) -> bool:
        return any(mark in self._forecast_marks or FORECAST.search(mark) for mark in marks)

    def _head(
        self, column: Column, values: list[Column], layout: Layout
    ) -> tuple[_Key, str, tuple[Period, str] | None]:
        """Return what a column's headings say of each value in it."""
        if layout == "places_across":
            return _Key("", "", "", ""), column.heading, None
        when = next(filter(None, map(period_in, column.headings)), None)
        parts = [name_and_unit(each) for each in column.headings if not period_in(each)]
        names = [name for name, _ in parts if name.strip("-–")]
        unit = ", ".join(unit for _, unit in parts if unit)
        if (
            when is None
            and names
            and (years := _YEARS.findall(names[-1]))
            and not years[1:]
            and not self._with("period")
        ):
            when, names[-1] = (
                period_in(years[0]),
                re.sub(r"[ ,]*(?:in |en )?\(?" + years[0] + r"\)?", "", names[-1]).strip(),
            )
        # The lowest heading is enough, unless it stands under two higher ones.
        rivals = {
            c.headings[0]
            for c in values
            if names and any(name_and_unit(h)[0] == names[-1] for h in c.headings[1:])
        }
        alone = len(names) > 1 and len(rivals) == 1 and not says_nothing(names[-1])
        name, over = (names[-1], " ".join(names[:-1])) if alone else (" ".join(names), "")
        return (
            _Key(name, over, unit, "" if layout == "periods_across" else column.heading),
            "",
            when,
        )

    def _rows(self) -> Iterator[tuple[str, list[str], str, tuple[Period, str] | None, Row]]:
        """Yield each row with its place, its other labels, its unit and its period."""
        place, labels = self._with("place"), self._with("label")
        named = [*place, *labels]
        roles: tuple[Role, ...] = ("period", "part_of_year", "unit", "flag")
        others = {role: self._with(role) for role in roles}
        repeated = self._repeats_in_sections(named)
        last = [""] * len(named)
        undated = self._period_of_the_title()
        spellings: dict[str, str] = {}
        for section, row in self._frame.rows:
            said = {role: [_at(row, column) for column in found] for role, found in others.items()}
            texts = [self._label(_at(row, column)) for column in named]
            texts = [spellings.setdefault(_however_typed(text), text) for text in texts]
            # A label is written once for the rows that it covers.
            for at, text in enumerate(texts):
                if text:
                    break
                texts[at] = last[at]
            last = texts
            when = _period(said["period"][0], said["part_of_year"]) if said["period"] else undated
            if when and said["flag"]:
                when = when[0], "|".join(filter(None, (when[1], *said["flag"])))
            rest = [text for text in texts[len(place) :] if text and not TOTAL.fullmatch(text)]
            where = texts[0] if place else ""
            if section and code_of(section) and (not where or TOTAL.fullmatch(where)):
                where = section
            elif section and not said["period"] and (own := period_in(section)):
                when = own
            elif section and (
                repeated or stems_of(section) & vocabulary().narrowing or name_and_unit(section)[1]
            ):
                rest.insert(0, self._label(section))
            yield where, rest, " ".join(said["unit"]), when, row

    def _repeats_in_sections(self, named: list[Column]) -> bool:
        keys = [*named, *self._with("period")]
        seen = {
            (section, *(_at(row, c) for c in keys)) for section, row in self._frame.rows if section
        }
        return any(count > 1 for count in Counter(each[1:] for each in seen).values()) or (
            bool(seen) and not named
        )

    def _period_of_the_title(self) -> tuple[Period, str] | None:
        if any(period_in(each) for column in self._with("value") for each in column.headings):
            return None
        years = set(_YEARS.findall(self._title)) or set(_YEARS.findall(self._over))
        return (Period.year_of(int(years.pop())) if len(years) == 1 else TIMELESS), ""

    def _series(self, key: _Key, layout: Layout) -> Series:
        name, heading = key.name, ", ".join(filter(None, (self._over, self._title, key.over)))
        if (
            self._about.stated
            and len(self._values) == 1
            and key.column == key.name
            and not says_nothing(name)
        ):
            heading = "" if stems_of(name) <= stems_of(self._title) else name
            name = self._title
        elif says_nothing(name):
            own = (
                name if stems_of(name) & vocabulary().narrowing or "rate" in stems_of(name) else ""
            )
            name, heading = ", ".join(filter(None, (self._title, own))), self._over
        unit = key.unit or self._unit
        if key.unit and self._unit and _is_only_a_size(self._unit) and _takes_a_size(key.unit):
            unit = f"{self._unit}, {key.unit}"
        return Series(
            name=name,
            values=_yearly(self._values[key]),
            unit=unit,
            heading=heading,
            description=self._about.description,
            column=key.column,
            layout=layout,
            forecasts=dict(self._forecasts.get(key, {})),
            places_are=" ".join(column.heading for column in self._with("place")),
        )


@lru_cache(maxsize=4096)
def _label_of(period: Period) -> str:
    return period.label


@lru_cache(maxsize=4096)
def _labelled(key: _Key, labels: tuple[str, ...], *units: str) -> _Key:
    """Return a column's key with what one row adds to its name and its unit."""
    parts = [name_and_unit(each) for each in labels]
    name = ", ".join(filter(None, (*(name for name, _ in parts), key.name)))
    stated = dict.fromkeys(filter(None, (*(unit for _, unit in parts), key.unit, *units)))
    return key._replace(name=name, unit=", ".join(stated))


@lru_cache(maxsize=4096)
def _however_typed(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def _at(row: Row, column: Column) -> str:
    return text_of(row[column.at]) if column.at < len(row) else ""


def _is_only_a_size(unit: str) -> bool:
    found = scale_of(unit).unit
    return found is not None and found.measure == "count" and found.size > 1


def _takes_a_size(unit: str) -> bool:
    scale = scale_of(unit)
    return not (scale.per or scale.is_percent or re.search(r"illi|thous|000", unit, re.I))


def _period(cell: str, parts: list[str]) -> tuple[Period, str] | None:
    found = period_in(cell)
    if not (found and parts and parts[0]) or found[0].months != YEAR:
        return found
    if month := month_named(parts[0]):
        return Period(found[0].first + month - 1, 1), found[1]
    return period_in(f"{found[0].year}-{parts[0].zfill(2)}")


def _yearly(values: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """Return the values by year, if a spreadsheet has turned each year into its first day."""
    labels = {label for each in values.values() for label in each}
    if len(labels) > 2 and all(label.endswith("-01") for label in labels):
        return {
            place: {label[:4]: v for label, v in each.items()} for place, each in values.items()
        }
    return dict(values)


def _with_totals(found: list[Series]) -> list[Series]:
    """Mark the place that is the sum of the others, and whether some others are sums too."""
    if all(series.is_of_countries or len(series.values) < 3 for series in found):
        return found
    totals = [place for place in found[0].values if TOTAL.fullmatch(place)]
    whole, nested = next(iter(totals), None), len(totals) > 1
    for series in found:
        period = max(next(iter(series.values.values())))
        cells = {place: each[period] for place, each in series.values.items() if period in each}
        top = max(cells, key=cells.__getitem__)
        rest = sum(cells.values()) - cells[top]
        if (
            len(cells) > 3
            and abs(rest - cells[top]) <= _SUMS_TO * rest
            and (top == whole or code_of(top))
        ):
            return [replace(each, whole=top) for each in found]
        nested |= top == whole and rest > (1 + _SUMS_TO) * cells[top]
    return [replace(each, whole=whole, nested=nested) for each in found]


def _by_label(series: Series) -> Iterator[Series]:
    """Yield each row or column as a measure of its own, since "Exports" looks like a place."""
    if (
        series.is_of_countries
        or len(series.values) > _MOST_LABELS_AS_MEASURES
        or is_a_place(series.places_are)
    ):
        return
    for label, values in series.values.items():
        name, unit = name_and_unit(label)
        if (
            name
            and len(series.values) > 1
            and not (code_of(label) or says_nothing(name) or TOTAL.fullmatch(name))
        ):
            yield replace(
                series,
                name=f"{name}, {series.name}"
                if series.column and not says_nothing(series.column)
                else name,
                heading=series.heading
                if series.column and not says_nothing(series.column)
                else series.title,
                unit=unit or series.unit,
                values={"": values},
                column=label,
                forecasts={"": series.forecasts.get(label, [])},
                whole=None,
                from_a_label=True,
            )
