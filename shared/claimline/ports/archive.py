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
        """Find the few earlier fact-checks worth showing for each sentence, best first.

        Most have none.

        `own_documents` admits checks with no approved address, for a result that will not be
        public.
        """

    def caveat(self, language: str | None) -> str | None:
        """Return a sentence on the limits of matching earlier checks, for the report's notes, or
        None if there is no archive.
        """
