"""When and in what language some words were said, where the user tells us."""

import re
from datetime import date, datetime
from typing import Self

from claimline.errors import BadInput
from claimline.language.detection import is_a_language
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.report import Video

_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_TAG = re.compile(r"(?P<code>[a-z]{2,3})(?:[-_][a-z0-9]{2,8}){0,3}")


class Occasion(Model):
    as_of: str | None = None
    """An ISO date."""
    language: str | None = None
    """An ISO 639 code."""

    @classmethod
    def of(cls, as_of: date | str | None = None, language: str | None = None) -> Self:
        """Parse the date and language that a user gave.

        Raises `BadInput` for what is no date or no language.
        """
        return cls(
            as_of=None if as_of is None else _day(as_of),
            language=None if language is None else _code(language),
        )

    @property
    def key(self) -> tuple[str | None, ...]:
        """Return the date and language as part of a stored result's key, or nothing if neither was
        given.
        """
        return (self.as_of, self.language) if self.as_of or self.language else ()

    def applied_to(self, video: Video) -> Video:
        video = video.but(as_of=self.as_of or video.as_of)
        return video.but(language=self.language, language_given=True) if self.language else video


def _day(given: object) -> str:
    if isinstance(given, date):
        return (given.date() if isinstance(given, datetime) else given).isoformat()
    try:
        if isinstance(given, str) and _DAY.fullmatch(given.strip()):
            return date.fromisoformat(given.strip()).isoformat()
    except ValueError:
        pass
    raise BadInput(
        message(
            "not_a_date",
            "“{given}” is not a date. Write it as year, month and day: 2024-03-31.",
            given=str(given)[:40],
        )
    )


def _code(given: object) -> str:
    tag = _TAG.fullmatch(given.strip().lower()) if isinstance(given, str) else None
    if tag and is_a_language(tag["code"]):
        return tag["code"]
    raise BadInput(
        message(
            "not_a_language",
            "“{given}” is not a language’s code. Write it as en or fr.",
            given=str(given)[:40],
        )
    )
