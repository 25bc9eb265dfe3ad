"""The unit after a number, and its size. The sums are pint's."""

import threading
from functools import cache
from typing import Any, NamedTuple

from claimline.figures.number_text import NumberText

TEMPERATURE = "temperature"
CURRENCIES = {"$": r"(?:US)?\$|USD", "€": "€|EUR", "£": "£|GBP"}
# The same in every language.
_SYMBOLS = {
    "measures": {"percent": "%", "degrees": "°", **CURRENCIES},
    "units": {
        "millimeter": "mm", "centimeter": "cm", "meter": "(?-i:m)", "kilometer": "kms?",
        "foot": "ft", "mile": "mi", "meter**2": "m[2²]", "kilometer**2": "km ?[2²]",
        "hectare": "ha", "meter**3": "m[3³]", "kilometer**3": "km[3³]", "milliliter": "ml",
        "kilometer/hour": "km ?/ ?h", "meter/second": "m/s", "kilometer/second": "km/s",
        "mile/hour": "mph", "milligram": "mg", "gram": "(?-i:g)", "kilogram": "kg",
        "pound": "lbs?", "metric_ton": "(?-i:t)", "kilowatt": "kw", "megawatt": "mw",
        "gigawatt": "gw", "kilowatt_hour": "kwh", "megawatt_hour": "mwh", "gigawatt_hour": "gwh",
        "terawatt_hour": "twh", "minute": "min", "degC": "° ?C|℃", "degF": "° ?F|℉",
    },
}  # fmt: skip
_BASES = {
    "length": "meter",
    "area": "meter**2",
    "volume": "liter",
    "speed": "kilometer/hour",
    "mass": "kilogram",
    "power": "watt",
    "energy": "kilowatt_hour",
    "duration": "hour",
    TEMPERATURE: "degC",
}
_converting = threading.Lock()


class Unit(NamedTuple):
    measure: str
    size: float = 1
    offset: float = 0
    """What its zero is in the base unit. Only temperatures have one."""


def unit_at(text: NumberText, place: int) -> tuple[Unit, int] | None:
    """The unit that comes next, and where it ends. The longest wins: `miles per hour`."""
    found = [
        (match.end(), table, name)
        for spellings in (_SYMBOLS, text.data)
        for table in _SYMBOLS
        for name, spelling in spellings.get(table, {}).items()
        if (match := text.at(place, spelling))
    ]
    if not found:
        return None
    end, table, name = max(found)
    return (unit_named(name) if table == "units" else Unit(name)), end


@cache
def unit_named(name: str) -> Unit:
    for measure, base in _BASES.items():
        if name == base:
            return Unit(measure)
    with _converting:
        registry = _registry()
        one = registry.Quantity(1, name) if name.isidentifier() else registry(name)
        zero = registry.Quantity(0, one.units)
        measure, base = next(each for each in _BASES.items() if one.is_compatible_with(each[1]))
        offset = float(zero.m_as(base))
        return Unit(measure, round(float(one.m_as(base)) - offset, 12), offset)


@cache
def _registry() -> Any:
    """Takes half a second, so it waits for the first unit that needs converting."""
    from pint import UnitRegistry

    return UnitRegistry()
