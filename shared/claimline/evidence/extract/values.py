"""Titles, dates, DOIs and addresses as documents and indexes write them."""

import datetime
import re
from urllib.parse import urljoin, urlsplit

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?)?(?=$|[T\sZ+])", re.A)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?=$|T)", re.A)
_DOI = re.compile(r"(?:doi:\s?|info:doi/|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.I)
# Journals mark the paper itself by a prefix. A headline about a retraction has no colon there.
_RETRACTED_TITLE = re.compile(
    r"(?i:\[?(?:retracted|withdrawn)(?: article| paper| chapter)? ?[:\]])|RETRACTED\b"
)
# Content systems write year 1 or the Unix epoch for "no date".
_EARLIEST_YEAR = 1500
_EPOCH = "1970-01-01"


def titled_retracted(title: str) -> bool:
    return _RETRACTED_TITLE.match(title) is not None


def iso_date(value: str | None) -> str | None:
    """Parse a year-first date into ISO form, no more precise than it was given.

    `03/01/2020` is too ambiguous, and gives None.
    """
    value = (value or "").strip()
    found = _COMPACT.match(value) or _YEAR_FIRST.match(value)
    if found is None:
        return None
    parts = [int(part) for part in found.groups() if part]
    try:
        day = datetime.date(*[*parts, 1, 1][:3])
    except ValueError:
        return None
    stated = "-".join(day.isoformat().split("-")[: len(parts)])
    next_year = datetime.datetime.now(datetime.UTC).year + 1
    return stated if _EARLIEST_YEAR <= day.year <= next_year and stated != _EPOCH else None


def bare_doi(value: str | None) -> str | None:
    """Return the DOI that a field holds, in lower case, or None if it holds anything else."""
    found = _DOI.fullmatch((value or "").strip())
    return found.group(1).lower() if found else None


def web_address(value: str | None, base: str | None = None) -> str | None:
    if not value or not value.strip():
        return None
    try:
        url = urljoin(base or "", value.strip())
        parts = urlsplit(url)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.hostname else None
