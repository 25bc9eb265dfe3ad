"""The forms in which statistics offices answer: the World Bank's pages of rows, and JSON-stat."""

import re
from collections import defaultdict
from math import prod
from typing import Any

from pydantic import RootModel

from claimline.evidence.statistics.headings import FORECAST, name_and_unit
from claimline.figures.series.periods import period_of
from claimline.figures.series.series import Series
from claimline.method.model import Model

_Values = dict[str, dict[str, float]]
_WHOLE = re.compile(r"total\b|all[- ]items", re.IGNORECASE)
_NOT_IN_A_NAME = ("freq", "unit", "geo", "time")
# These say how a value was worked out, and a speaker does not.
_IN_THE_HEADING = ("s_adj",)


class _Named(Model):
    id: str
    value: str


class _Observation(Model):
    indicator: _Named
    country: _Named
    date: str
    value: float | None = None
    unit: str = ""
    obs_status: str = ""


class Paging(Model):
    pages: int = 1
    lastupdated: str | None = None
    message: list[dict[str, Any]] = []  # noqa: RUF012
    """An error, which comes with the status 200."""


class WorldBankReply(RootModel[tuple[Paging] | tuple[Paging, list[_Observation] | None]]):
    @property
    def paging(self) -> Paging:
        return self.root[0]

    def series(self) -> list[Series]:
        values: dict[tuple[str, str], _Values] = defaultdict(lambda: defaultdict(dict))
        forecasts: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
        for row in self.root[1] or () if len(self.root) == 2 else ():
            if row.value is not None and (period := period_of(row.date)):
                key, place = (row.indicator.value, row.unit), row.country.value
                values[key][place][period.label] = row.value
                if FORECAST.search(row.obs_status):
                    forecasts[key].setdefault(place, []).append(period.label)
        return [
            Series(
                name,
                dict(found),
                _unit(name, key[1] or unit),
                column=key[0],
                forecasts=forecasts[key],
            )
            for key, found in values.items()
            for name, unit in [name_and_unit(key[0])]
        ]


def _unit(name: str, stated: str) -> str:
    """Return a series' unit, adding `%` for growth, which is a percentage even "in constant
    dollars".
    """
    return f"%, {stated}".strip(", ") if "growth" in name.lower() and "%" not in stated else stated


class _Category(Model):
    index: dict[str, int]
    label: dict[str, str]


class _Dimension(Model):
    category: _Category


class JsonStat(Model):
    label: str
    updated: str | None = None
    id: tuple[str, ...]
    size: tuple[int, ...]
    dimension: dict[str, _Dimension]
    value: dict[int, float | None]
    status: dict[int, str] = {}  # noqa: RUF012

    def series(self) -> list[Series]:
        """Return one for each choice of sex, age, unit and so on. Raises `LookupError`."""
        categories = [self.dimension[name].category for name in self.id]
        labels = [{at: each.label[code] for code, at in each.index.items()} for each in categories]
        strides = [prod(self.size[at + 1 :]) for at in range(len(self.size))]
        values: dict[tuple[str, str, str], _Values] = defaultdict(lambda: defaultdict(dict))
        forecasts: dict[tuple[str, str, str], dict[str, list[str]]] = defaultdict(dict)
        for at, value in self.value.items():
            places = zip(self.id, labels, strides, self.size, strict=False)
            said = {name: known[at // stride % size] for name, known, stride, size in places}
            if value is None or not (period := period_of(said["time"])):
                continue
            heading = ", ".join(said[name] for name in _IN_THE_HEADING if name in said)
            parts = (v for k, v in said.items() if k not in (*_NOT_IN_A_NAME, *_IN_THE_HEADING))
            name = ", ".join((self.label, *(part for part in parts if not _WHOLE.match(part))))
            key = name, said.get("unit", ""), heading
            values[key][said["geo"]][period.label] = value
            if FORECAST.search(self.status.get(at, "")):
                forecasts[key].setdefault(said["geo"], []).append(period.label)
        return [
            Series(key[0], dict(found), key[1], key[2], forecasts=forecasts[key])
            for key, found in values.items()
        ]
