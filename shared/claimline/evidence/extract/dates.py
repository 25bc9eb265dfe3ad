"""The date in a short line of prose, such as the one under a headline.

Not htmldate, which always finds some date: it gave a wrong one for three of twenty saved pages,
and reads "Updated 9 May 2022" and "© 2021" as the day of publication.
"""

import re

from claimline.evidence.extract.values import iso_date

# English, French, Spanish, German, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january janvier enero januar gennaio janeiro januari",
    "february février febrero februar febbraio fevereiro februari",
    "march mars marzo märz março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin junio juni giugno junho",
    "july juillet julio juli luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre octubre oktober ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre diciembre dezember dicembre dezembro",
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d]{3,10})\.?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
# Nothing reads 03/01/2020, which is March or January depending on who wrote it.
_FORMS = tuple(
    re.compile(form)
    for form in (
        rf"(?<!\d){_YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)(?!\d)",
        rf"(?<!\d)(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?<!\d){_DAY} (?:de )?{_MONTH},? (?:de )?{_YEAR}",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
    )
)
_PUBLISHED = re.compile(
    r"\b(?:published|posted|written|released|publication date|publiée?|publicado|veröffentlicht"
    r"|pubblicato|date|datum|fecha)(?: on| online| le| el| am| il)? ?:? ?$",
    re.I,
)
_OTHER_EVENT = re.compile(
    r"updat|modifi|review|receiv|accept|access|retriev|mis à jour|actualiz|aktualis|aggiorn", re.I
)
_MAX_LINE = 100
_MAX_LABEL = 30
_MAX_OTHER_WORDS = 3


def published_on(line: str) -> str | None:
    """Return the date in a line that calls it the date of publication, or None."""
    before, date, _ = _split(line)
    return date if _PUBLISHED.search(before) and not _OTHER_EVENT.search(before) else None


def bare_date(line: str) -> str | None:
    """Return the date in a line that says little else, and so is not about some event."""
    before, date, after = _split(line)
    # A byline or a section often shares the line, set off by a mark.
    others = re.split("[|·•]", before)[-1] + " " + re.split("[|·•]", after)[0]
    crowded = len(re.findall(r"[^\W\d]{2,}", others)) > _MAX_OTHER_WORDS
    return None if crowded or _OTHER_EVENT.search(before) else date


def names_other_event(label: str) -> bool:
    """Return whether a date that follows this label is of something other than publication."""
    return len(label) < _MAX_LABEL and _OTHER_EVENT.search(label) is not None


def _split(line: str) -> tuple[str, str | None, str]:
    matches = [m for form in _FORMS if len(line) <= _MAX_LINE for m in form.finditer(line)]
    for found in sorted(matches, key=lambda one: one.start()):
        if month := _month(found["month"].lower()):
            date = iso_date(f"{found['year']}-{month}-{found['day']}")
            return line[: found.start()], date, line[found.end() :]
    return line, None, ""


def _month(name: str) -> int | None:
    if name.isdecimal():
        return int(name)
    fits = [n for n, names in enumerate(_MONTH_NAMES, 1) if f" {name}" in f" {names}"]
    return fits[0] if len(fits) == 1 else None
