"""The unit after a number, and its size."""

from typing import NamedTuple

from claimline.figures.number_text import NumberText

TEMPERATURE = "temperature"
CURRENCIES = {
    "$": r"(?:US)?\$|USD",
    "€": "€|EUR",
    "£": "£|GBP",
    "₹": r"₹|Rs\.?|INR",
    "¥": "¥|JPY|CNY",
}
# The same in every language.
_SYMBOLS = {
    "measures": {"percent": "%", "degrees": "°", **CURRENCIES},
    "units": {
        "millimeter": "mm", "centimeter": "cm", "meter": "(?-i:m)", "kilometer": "kms?",
        "foot": "ft", "mile": "mi", "meter**2": "m[2²]", "kilometer**2": "km ?[2²]",
        "hectare": "ha", "meter**3": "m[3³]", "kilometer**3": "km[3³]", "milliliter": "ml",
        "kilometer/hour": "km ?/ ?h", "meter/second": "m/s", "kilometer/second": "km/s",
        "mile/hour": "mph", "milligram": "mg", "gram": "(?-i:g)", "kilogram": "kg",
        "pound": "lbs?", "metric_ton": "(?-i:t)", "kilowatt": "kw", "megawatt": "(?-i:MW|mw|Mw)",
        "milliwatt": "(?-i:mW)",
        "gigawatt": "gw", "kilowatt_hour": "kwh", "megawatt_hour": "mwh", "gigawatt_hour": "gwh",
        "terawatt_hour": "twh", "minute": "min", "degC": "° ?C|℃", "degF": "° ?F|℉",
    },
}  # fmt: skip
_FOOT, _MILE, _POUND, _YEAR = 0.3048, 1609.344, 0.45359237, 8766
# By pint's names, and tested against it. Loading it would cost each function half a second.
_SIZES: dict[str, dict[str, float]] = {
    "length": {
        "millimeter": 1e-3, "centimeter": 0.01, "meter": 1, "kilometer": 1e3, "inch": 0.0254,
        "foot": _FOOT, "yard": 0.9144, "mile": _MILE, "nautical_mile": 1852,
        "light_year": 9_460_730_472_580_800,
    },
    "area": {
        "meter**2": 1, "kilometer**2": 1e6, "hectare": 1e4, "foot**2": _FOOT**2,
        "mile**2": _MILE**2, "acre": _MILE**2 / 640,
    },
    "volume": {
        "milliliter": 1e-3, "liter": 1, "meter**3": 1e3, "kilometer**3": 1e12,
        "gallon": 3.785411784, "foot**3": 1e3 * _FOOT**3,
    },
    "speed": {
        "kilometer/hour": 1, "meter/second": 3.6, "kilometer/second": 3600, "knot": 1.852,
        "mile/hour": _MILE / 1e3, "mile/second": 3.6 * _MILE,
    },
    "mass": {
        "milligram": 1e-6, "gram": 1e-3, "kilogram": 1, "metric_ton": 1e3, "pound": _POUND,
        "ounce": _POUND / 16,
    },
    "power": {"milliwatt": 1e-3, "watt": 1, "kilowatt": 1e3, "megawatt": 1e6, "gigawatt": 1e9},
    "energy": {
        "kilowatt_hour": 1, "megawatt_hour": 1e3, "gigawatt_hour": 1e6, "terawatt_hour": 1e9,
    },
    "duration": {
        "second": 1 / 3600, "minute": 1 / 60, "hour": 1, "day": 24, "week": 168,
        "month": _YEAR / 12, "year": _YEAR, "10*year": 10 * _YEAR, "century": 100 * _YEAR,
    },
    TEMPERATURE: {"degC": 1, "degF": 5 / 9, "kelvin": 1},
}  # fmt: skip
_ZEROS = {"degF": -160 / 9, "kelvin": -273.15}


class Unit(NamedTuple):
    measure: str
    size: float = 1
    offset: float = 0
    """What its zero is in the base unit. Only temperatures have one."""


def unit_at(text: NumberText, place: int) -> tuple[Unit, int] | None:
    """Read the unit that follows an offset in the text, and return it and where it ends, or None.

    The longest wins: `miles per hour`.
    """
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


def unit_named(name: str) -> Unit:
    measure = next(measure for measure, sizes in _SIZES.items() if name in sizes)
    return Unit(measure, _SIZES[measure][name], _ZEROS.get(name, 0))
