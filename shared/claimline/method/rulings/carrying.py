"""Which of a draft's rulings pass to its next version, and how one lapses."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from claimline.language.stems import keywords
from claimline.method.claims.same_claim import same_context
from claimline.method.messages import message
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Source
from claimline.method.rulings.correction import Undoing
from claimline.method.rulings.placing import place_rulings
from claimline.method.rulings.ruling import EditorRuling

_WORDS_OF_A_SUBJECT = 3
_LAPSED = message(
    "ruling_lapsed", "Its source has gone, has changed or no longer counts, so it has lapsed."
)


def carried(
    rulings: Sequence[EditorRuling], old: Report, new: Report
) -> Iterator[tuple[EditorRuling, Passage]]:
    """Yield the rulings on a draft's last version that still apply, each with its passage in the
    new version.
    """
    before, after = ({each.id: each for each in report.passages} for report in (old, new))
    were, are = (place_rulings(report, rulings).places for report in (old, new))
    for (ruling, was), (_, now) in zip(were, are, strict=True):
        if was and now and _holds(ruling, before[was].context, after[now].context):
            yield ruling, after[now]


def source_given_by(ruling: EditorRuling) -> Source | None:
    """Return the source to which a ruling gives a stance, and so perhaps a claim its colour."""
    return None if ruling.action == "withdraw_source" else ruling.source


def lapsed(ruling: EditorRuling, at: datetime) -> EditorRuling:
    return ruling.but(undone=Undoing(at=at, reason=_LAPSED))


def before_lapsing(ruling: EditorRuling) -> EditorRuling:
    """Return the ruling as its editor left it."""
    return ruling.but(undone=None) if ruling.undone and ruling.undone.reason == _LAPSED else ruling


def _holds(ruling: EditorRuling, was: str, now: str) -> bool:
    """Return whether a ruling still applies after its claim's context has changed from `was` to
    `now`.

    Mending a figure in one line must not reopen the closed claims below it. But "It opened in 1896"
    is another claim once the lines above are about something else.
    """
    closes = ruling.action in ("accept", "sign_off")
    return same_context(was, now) or (closes and _subjects(was) <= keywords(now))


def _subjects(context: str) -> set[str]:
    """Return the stems of the capitalised words with which a context's lines open."""
    opening = (word for line in context.splitlines() for word in line.split()[:_WORDS_OF_A_SUBJECT])
    return {stem for word in opening if word[0].isupper() for stem in keywords(word)}
