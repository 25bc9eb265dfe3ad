"""One measure, for some places over some periods."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from claimline.figures.number_text import NumberText
from claimline.figures.series.periods import TIMELESS, Period, period_of
from claimline.figures.units import Unit, unit_at
from claimline.language.places import code_of, is_country
from claimline.language.statistics import plain, stems_of, vocabulary

Layout = Literal["long", "periods_across", "places_across"]

_SIZES = {
    1e12: r"trillions?",
    1e9: r"billions?|milliards?|bn|mds?|mrd",
    1e6: r"millions?|mn|mio|(?<=[$€£])m|m(?=[$€£])",
    1e3: r"thousands?|milliers?|'?000s?|1[, ]?000s?|ths|k(?=[$€£])",
}
_PER = re.compile(r"\b(?:per|pour) (\d[\d, ]*\d|(?:hundred )?thousand|million|mille)")
_BASES = {"thousand": 1e3, "mille": 1e3, "hundred thousand": 1e5, "million": 1e6}
_MONEY = {"$": r"\$|\busd\b|dollar", "€": r"€|\beur(?:os?)?\b", "£": r"£|\bgbp\b|sterling"}
_PERCENT = re.compile(r"%|\bper ?cent|\bpourcent|rate of change")
_MOST_OF_THEM = 0.6


class Cell(NamedTuple):
    place: str
    period: Period
    value: float


class Scale(NamedTuple):
    """What a series' values are in."""

    unit: Unit | None
    """None where the table does not say."""
    per: float | None = None
    """The base of a rate: 100,000."""

    @property
    def is_percent(self) -> bool:
        return self.unit is not None and self.unit.measure == "percent"


@dataclass(frozen=True)
class Series:
    name: str
    """What is measured. A claim is about this series only if it says all of it."""
    values: Mapping[str, Mapping[str, float]]
    """By place, then by the period's label. Either is empty where the table has none."""
    unit: str = ""
    heading: str = ""
    """What stands above it: its table's title, and any heading over its column."""
    description: str = ""
    column: str = ""
    layout: Layout = "long"
    forecasts: Mapping[str, list[str]] = field(default_factory=dict)
    """The periods of each place whose values are no facts."""
    places_are: str = ""
    """The heading over its places: State."""
    whole: str | None = None
    """The place that is the total of the others."""
    nested: bool = False
    """Some of its places are parts of others, so they cannot be ranked."""
    from_a_label: bool = False
    """Its name is that of a row or a column, which may after all be a place."""

    @property
    def title(self) -> str:
        apart = self.heading and plain(self.heading) not in plain(self.name)
        return f"{self.heading}: {self.name}" if apart else self.name

    @cached_property
    def codes(self) -> dict[str, str]:
        """Return the label of each known place, by its code."""
        return {code: label for label in reversed(list(self.values)) if (code := code_of(label))}

    @property
    def is_of_countries(self) -> bool:
        return sum(map(is_country, self.codes)) >= _MOST_OF_THEM * len(self.values)

    @cached_property
    def scale(self) -> Scale:
        stated = scale_of(self.unit, self.name)
        if stated.unit or stated.per or not stems_of(self.name) & vocabulary().percentages:
            return stated
        values = [abs(value) for each in self.values.values() for value in each.values()]
        small = sum(value <= 100 for value in values) >= 0.9 * len(values)
        # Shares of one are not percentages.
        return Scale(Unit("percent")) if small and max(values, default=0) > 1 else stated

    def facts(self, place: str) -> dict[Period, Cell]:
        """Return a place's cells in order of time, without its forecasts."""
        later = set(self.forecasts.get(place, ()))
        cells = (
            Cell(place, period_of(label) or TIMELESS, value)
            for label, value in self.values.get(place, {}).items()
            if label not in later
        )
        return {cell.period: cell for cell in sorted(cells)}

    def heads(self, cell: Cell) -> tuple[str, str]:
        """Return the names of the row and the column in which the cell stands."""
        place, period, column = cell.place, cell.period.label, self.column or self.name
        if self.layout == "places_across":
            return period, place or column
        if self.layout == "periods_across":
            return place or column, period
        return place or period, column


def scale_of(unit: str, name: str = "") -> Scale:
    text = plain(unit)
    if per := _PER.search(f"{text} {plain(name)}"):
        return Scale(None, _BASES.get(per[1]) or float(re.sub(r"\D", "", per[1])))
    if _PERCENT.search(text):
        return Scale(Unit("percent"))
    size = 1.0
    for factor, words in _SIZES.items():
        text, found = re.subn(rf"(?<![\w,])(?:{words})(?!\w)(?: of| de| d')?", "", text, count=1)
        size *= factor if found else 1
    if money := next((sign for sign, words in _MONEY.items() if re.search(words, text)), None):
        return Scale(Unit(money, size))
    for language in ("en", "fr"):
        for written in (unit, text.strip(" ,").replace("-", " ")):
            if named := unit_at(NumberText(f"1 {written}", language), 1):
                return Scale(named[0]._replace(size=named[0].size * size))
    return Scale(Unit("count", size) if unit.strip() else None)
