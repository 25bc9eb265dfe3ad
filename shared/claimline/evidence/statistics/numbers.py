"""The number in a table's cell, with its marks."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from claimline.documents.sheets import Value
from claimline.errors import BadInput

_MISSING = re.compile(
    r"(?:[-–—:.…*?#]+(?: ?[a-z]{1,2})?|n[/.]?[ad]\.?|nan|null|none|x|\[[xzc]\]|[<>≤≥].*|#\S+)?",
    re.I,
)
_NUMBER = re.compile(
    r"""'?(?P<bracket>\()?(?P<sign>[-+−–])?\ ?(?P<money>(?:US)?[$€£])?\ ?(?P<inner_sign>[-−])?
    (?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)
    (?P<power>[eE][-+]?\d{1,2})?
    (?P<last_sign>-)?(?(bracket)%?\))
    \ ?(?P<unit>%|[$€£]|(?![bdefprsu]{1,3}\b)[^\W\d]+(?:\ [^\W\d]+)?)??
    \ ?(?P<flag>[bdefprsu]{1,3}|\(\w{1,12}\)|\[[\w ]{1,12}\]|[*†‡]+|[¹²³⁴-⁹]+)?""",
    re.VERBOSE,
)
# Nearly every cell of a large table is of this form, which is far quicker to read.
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]+)?").fullmatch
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?|\d*(?:\.\d+)?"),
    ",": re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d*(?:,\d+)?"),
}


class NotUnderstood(BadInput):
    """A table could be read in more than one way, or in none."""


class Number(NamedTuple):
    value: float
    unit: str = ""
    flag: str = ""


@lru_cache(maxsize=4096)
def _parts(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(text)


def is_number(cell: Value) -> bool:
    return isinstance(cell, float) or bool(cell and (_PLAIN(cell) or _parts(cell)))


def is_missing(cell: Value) -> bool:
    """Return whether it is blank, or a sign that stands for no value."""
    return isinstance(cell, str) and _MISSING.fullmatch(cell) is not None


def decimal_marks(cells: Iterable[Value]) -> tuple[set[str], str | None]:
    """Return the marks that some cell must have for decimals, and a cell that could have either."""
    marks, doubtful = set(), None
    for cell in cells:
        if not isinstance(cell, str) or not ("," in cell or "." in cell):
            continue
        if ("." not in marks or not _PLAIN(cell)) and (found := _parts(cell)):
            digits = re.sub("[ '’]", "", found["digits"])
            fits = [mark for mark, form in _GROUPED.items() if form.fullmatch(digits)]
            if len(fits) == 1:
                marks.add(fits[0])
            elif fits and not digits.isdecimal():
                doubtful = cell
    return marks, doubtful


def number_in(cell: Value, decimal: str) -> Number | None:
    if isinstance(cell, float):
        return Number(cell) if math.isfinite(cell) else None
    if decimal == "." and _PLAIN(cell):
        return Number(float(cell))
    found = _parts(cell)
    digits = re.sub("[ '’]", "", found["digits"]) if found else ""
    if not (found and _GROUPED[decimal].fullmatch(digits)):
        return None
    digits = digits.replace("," if decimal == "." else ".", "").replace(",", ".")
    value = float(digits + (found["power"] or ""))
    negative = any(found.group("bracket", "inner_sign", "last_sign")) or found["sign"] not in (
        None,
        "+",
    )
    unit = " ".join(filter(None, (found["money"], found["unit"])))
    return (
        Number(-value if negative else value, unit, found["flag"] or "")
        if math.isfinite(value)
        else None
    )
