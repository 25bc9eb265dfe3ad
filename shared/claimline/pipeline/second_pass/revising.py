"""Checking a draft's new version without searching and judging again what has not changed.

A result is taken only from our own store, and only where it was reached with today's engine,
library and publishers. So it saves work, and gives the answer that the work would have given.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.pipeline.second_pass.reuse import lifetime, meets_a_version, with_result_of
from claimline.pipeline.second_pass.verifying import Verifier

_DOUBTS = ("unknown_subject", "unmeasured_language", "citations")


class EarlierResult(NamedTuple):
    passage: Passage
    """As the second pass left it, before any vote or ruling."""
    checked_on: date

    def given_to(self, passage: Passage, video_id: str, verifier: Verifier) -> Passage | None:
        """Copy this earlier result to a passage, or return None if it is too old or unfinished to
        reuse.
        """
        before, today = self.passage, verifier.reading.clock().date()
        first_checked = date.fromisoformat(before.reused_from or self.checked_on.isoformat())
        if (
            before.check != "done"
            or before.unfinished
            or today - first_checked >= lifetime(before)
            or meets_a_version(before, video_id, verifier.reading)
        ):
            return None
        return with_result_of(before, passage, video_id).but(
            **{name: getattr(before, name) for name in _DOUBTS},
            reused_from=before.reused_from if first_checked == today else first_checked.isoformat(),
        )


def unchanged(old: Report, new: Report) -> dict[str, Passage]:
    """Map each new passage's id to the old passage whose search and judgement would be the same."""
    if (old.video.language, old.video.as_of) != (new.video.language, new.video.as_of):
        return {}
    # A chat model words its queries anew on each run, so neither run's are the right ones.
    exact = new.engine.runs_here
    asked = {_question(each, exact): each for each in _firsts(old.passages)}
    pairs = ((each.id, asked.get(_question(each, exact))) for each in _firsts(new.passages))
    return {id: before for id, before in pairs if before}


def _firsts(passages: Sequence[Passage]) -> list[Passage]:
    return [each for each in passages if each.checkable and not each.repeat_of]


def _question(passage: Passage, with_queries: bool) -> tuple[object, ...]:
    return (
        passage.claim,
        passage.context,
        passage.quote,
        passage.speaker,
        passage.creator_links,
        passage.event_date,
        with_queries and passage.queries,
    )
