"""Finding fact-checks that were published before."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from claimline.method.report.earlier_checks import EarlierCheck


class Match(NamedTuple):
    likeness: float
    check: EarlierCheck


class Archive(Protocol):
    def matches(
        self, sentences: Sequence[str], language: str | None, *, own_documents: bool
    ) -> list[list[Match]]:
        """For each sentence, the few checks worth showing, best first. Most have none.

        `own_documents` admits checks with no approved address: the result will not be public.
        """

    def caveat(self, language: str | None) -> str | None:
        """For the uncertainty note. None when there is no archive to match against."""
