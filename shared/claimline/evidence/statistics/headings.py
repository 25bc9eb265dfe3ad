"""What a table's headings and notes say: a name, a unit, a period, a forecast."""

import re
from collections.abc import Sequence
from functools import lru_cache

from claimline.documents.sheets import Value
from claimline.figures.series.periods import Period, period_of
from claimline.figures.series.series import scale_of
from claimline.language.statistics import stems_of, vocabulary

FORECAST = re.compile(
    r"forecast|project(?:ed|ion)|pr[ée]vision|target|^\W*f\W*$|^[bdeprsu]*f[bdeprsu]*$", re.I
)
TOTAL = re.compile(r"(?:grand )?total|all(?: \w+)?|overall|ensemble|.*\btotal\)?", re.I)

_MARKS = re.compile(
    r"(?: ?(?:\((?:[a-z]|\d)\)|\[(?:note )?\w{1,2}\]|[*†‡]+|(?<=\w{3})[¹²³⁴-⁹]+))+(?=$| \()"
)
_RAISED_DIGITS = re.compile(r"(?:(?<=[a-z]{3})|(?<=\)))\d(?:, ?\d)*$")
_FLAGGED_PERIOD = re.compile(
    r"(.*?\d) ?(\([^)]*\)|\[[^]]*\]|[*†‡]+|[efpr]|forecast|projection|est\.?)", re.I
)
_HAS_A_YEAR, _LONGEST_PERIOD = re.compile(r"(?<![\d.])[12]\d{3}(?!\d)"), 40
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_TRAILING = re.compile(
    r"(?:[,:] ?| [-–] | (?=(?:in|en) )| (?=%|[$€£]|(?:per|pour) \d)|^)"
    r"(?:(?:in|en) )?(?=(.{1,50})$)",
    re.I,
)
_A_COUNT = re.compile(r"no\.|n|number|nombre|count|persons|people|index.*|.*= ?100", re.I)
_PLAIN_UNIT = re.compile(
    r"(?:%|[$€£]|per ?cent|pourcent|(?:rate |taux )?(?:per|pour) \d"
    r"|(?:thousand|milli|billion)).*|\S+",
    re.I,
)
_TABLE_NUMBER = re.compile(
    r"^(?:(?:table|tableau|figure) [\dA-Z][\d.]*[a-z]?\b|\d+\.\d+ )[ .:–-]*", re.I
)
_NO_TITLE = re.compile(
    r"(?:# ?)?(?:(?:data )?sources?\b|released|published|(?:last )?updated|data extracted"
    r"|exported(?: on|:)|notes?\b|©|https?://|mise à jour|```)",
    re.I,
)
_A_PUBLISHER = re.compile(
    r"\b(?:office|bureau|institute?|ministry|ministère|agency|department)\b", re.I
)
_UNIT_NOTE = re.compile(
    r"(?:unit(?:s|é|és)?(?: of measure)? ?:|(?:notes? ?: )?(?:all )?"
    r"(?:figures|values|numbers|amounts|data) (?:are )?in) ?(.{1,60}?)\.?",
    re.I,
)
_ADDRESS = re.compile(
    r"(?:(?:source|url|address|adresse)\b[^\n]{0,100}?)?(https?://\S+?)[.,)]?", re.I
)


def text_of(cell: Value) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


@lru_cache(maxsize=8192)
def unmarked(label: str, *, numbered_notes: bool = False) -> str:
    """Return a label without the marks that lead to its footnotes."""
    label = _MARKS.sub("", label)
    return (_RAISED_DIGITS.sub("", label) if numbered_notes else label).strip()


@lru_cache(maxsize=8192)
def period_in(cell: Value) -> tuple[Period, str] | None:
    """Return the period that a cell names, with any mark after it."""
    text = text_of(cell).lstrip("'")
    if len(text) > _LONGEST_PERIOD or not _HAS_A_YEAR.search(text):
        return None
    if period := period_of(text):
        return period, ""
    found = _FLAGGED_PERIOD.fullmatch(text)
    return (period, found[2]) if found and (period := period_of(found[1])) else None


@lru_cache(maxsize=8192)
def name_and_unit(heading: str) -> tuple[str, str]:
    """Part "Visitors (thousands)" into what is measured and what it is measured in."""
    units = [found for found in _BRACKETS.finditer(heading) if _is_a_unit(found[1])]
    name = heading
    for found in reversed(units):
        name = name[: found.start()] + name[found.end() :]
    stated = [found[1] for found in units]
    for found in _TRAILING.finditer(name):
        # The $3 of "at $3 a day" is no unit.
        if (
            not re.match(r"[$€£] ?[1-9]", found[1])
            and _PLAIN_UNIT.fullmatch(found[1])
            and _is_a_unit(found[1])
        ):
            name, stated = name[: found.start()], [found[1], *stated]
            break
    return name.strip(" ,:"), ", ".join(stated)


def _is_a_unit(text: str) -> bool:
    scale = scale_of(text)
    plain_count = scale.unit is None or (scale.unit.measure == "count" and scale.unit.size == 1)
    return bool(scale.per or not plain_count or _A_COUNT.fullmatch(text))


def says_nothing(name: str) -> bool:
    """Return whether a heading such as "Value" or "Men" leaves it to the title what is measured."""
    return all(
        stem in vocabulary().optional | vocabulary().narrowing - _MEASURES
        for stem in stems_of(name)
    )


_MEASURES = frozenset({"gdp", "gni", "student", "immigr"})


def title_of(lines: Sequence[str]) -> tuple[str, str]:
    """Return the title and the unit that the lines above a table give."""
    lines = lines[1:] if lines[1:] and _A_PUBLISHER.search(lines[0]) else lines
    kept = (
        _TABLE_NUMBER.sub("", line)
        for line in lines
        if not (_NO_TITLE.match(line) or _UNIT_NOTE.fullmatch(line))
    )
    parts = [
        name_and_unit(re.sub(r"^(?:title|titre|dataset) ?: ?", "", line, flags=re.I))
        for line in kept
    ]
    units = [unit for _, unit in parts if unit]
    return ", ".join(name.rstrip(".") for name, _ in parts if name), ", ".join(units)


def unit_in(notes: Sequence[str]) -> str:
    return next((found[1] for found in map(_UNIT_NOTE.fullmatch, notes) if found), "")


def address_in(notes: Sequence[str]) -> str | None:
    """Return the address that a table gives as its own. Of several, none is known to be."""
    found = {each[1] for each in map(_ADDRESS.fullmatch, notes) if each}
    return found.pop() if len(found) == 1 else None


def forecast_marks(notes: Sequence[str]) -> set[str]:
    """Return the marks whose footnotes say that a value is a forecast."""
    found = (re.match(r"[*†‡]+|\(\w\)|\[\w\]", note) for note in notes if FORECAST.search(note))
    return {each.group() for each in found if each}
