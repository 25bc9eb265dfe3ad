"""Which of a draft's rulings pass to its next version."""

from collections.abc import Iterator, Sequence

from claimline.language.stems import keywords
from claimline.method.claims.same_claim import same_context
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.rulings.placing import place_rulings
from claimline.method.rulings.ruling import EditorRuling

_WORDS_OF_A_SUBJECT = 3


def carried(
    rulings: Sequence[EditorRuling], old: Report, new: Report
) -> Iterator[tuple[EditorRuling, Passage]]:
    """Yield each ruling whose claim the new version makes too, with the passage that makes it."""
    before, after = ({each.id: each for each in report.passages} for report in (old, new))
    were, are = (place_rulings(report, rulings).places for report in (old, new))
    for (ruling, was), (_, now) in zip(were, are, strict=True):
        if was and now and _holds(ruling, before[was].context, after[now].context):
            yield ruling, after[now]


def _holds(ruling: EditorRuling, was: str, now: str) -> bool:
    """Return whether the ruling outlasts this change in the words that its claim leans on.

    Mending a figure in one line must not reopen the closed claims below it. But "It opened in
    1896" is another claim once the lines above are about something else.
    """
    closes = ruling.action in ("accept", "sign_off")
    return same_context(was, now) or (closes and _subjects(was) <= keywords(now))


def _subjects(context: str) -> set[str]:
    """Return the names with which its heading and sentences open."""
    opening = (word for line in context.splitlines() for word in line.split()[:_WORDS_OF_A_SUBJECT])
    return {stem for word in opening if word[0].isupper() for stem in keywords(word)}
