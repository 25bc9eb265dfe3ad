"""Finding public reports by their words, and the same claim in other public videos.

Each public report has one record here, written and deleted with its summary.
"""

from collections.abc import Iterable
from itertools import islice

from claimline.errors import BadInput
from claimline.hosted.records import SUMMARIES, Summary
from claimline.hosted.tables import Table
from claimline.method.batch import Appearance, appearances
from claimline.method.claims import same_claim, wording_key
from claimline.method.keywords import keywords
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report import Report
from claimline.ports.storage import MAX_HELD, Filter, Store, Transaction

_MAX_LOOKED_AT = 200
_MAX_WORDS = 30
_CLAIMS_SHOWN = 5
_ELSEWHERE_SHOWN = 10
# Firestore takes 40,000 index entries for one document.
_MAX_TERMS = 15_000


class PublicClaims(Model):
    video_id: str
    title: str
    claims: tuple[Appearance, ...]

    @property
    def words(self) -> list[str]:
        texts = (self.title, *(each.claim for each in self.claims))
        return _first(word for text in texts for word in sorted(keywords(text)))

    @property
    def keys(self) -> list[str]:
        return _first(wording_key(each.claim) for each in self.claims)


class Found(Summary):
    claims: tuple[Appearance, ...]
    """Those that hold the words. Empty if the title alone does."""


PUBLIC_CLAIMS = Table("claims", PublicClaims, ("words", "keys"))


def keep(transaction: Transaction, report: Report) -> None:
    video = report.video
    new = PublicClaims(video_id=video.id, title=video.title, claims=tuple(appearances(report)))
    if PUBLIC_CLAIMS.get(transaction, video.id) != new:
        PUBLIC_CLAIMS.put(transaction, video.id, new)


def search(store: Store, text: str, limit: int) -> list[Found]:
    """Reports whose title, or one of whose claims with it, holds every word. Newest first."""
    wanted = keywords(text)
    if not 0 < len(wanted) <= _MAX_WORDS:
        why = message("bad_search", "Search for 1 to {n} distinctive words.", n=_MAX_WORDS)
        raise BadInput(why, code="bad_search")
    likeliest = sorted(wanted, key=lambda word: (-len(word), word))[:4]
    filters: list[list[Filter]] = [[("words", "holds", (word,))] for word in likeliest]
    rarest = min(filters, key=lambda where: store.count(PUBLIC_CLAIMS.name, where))
    matches: dict[str, tuple[Appearance, ...]] = {}
    for each in PUBLIC_CLAIMS.query(store, rarest, limit=_MAX_LOOKED_AT):
        rest = wanted - keywords(each.title)
        claims = tuple(c for c in each.claims if (rest or wanted) <= keywords(c.claim))
        if claims or not rest:
            matches[each.video_id] = claims[:_CLAIMS_SHOWN]
    summaries = filter(None, SUMMARIES.get_many(store, list(matches)))
    newest = sorted(summaries, key=lambda summary: -summary.at)[:limit]
    return [Found(**dict(summary), claims=matches[summary.video.id]) for summary in newest]


def elsewhere(store: Store, report: Report) -> dict[str, list[Appearance]]:
    """By passage: where other public videos make its claim."""
    ours = appearances(report)
    keys = tuple(dict.fromkeys(wording_key(each.claim) for each in ours))
    videos = {
        video.video_id: video
        for at in range(0, len(keys), MAX_HELD)
        for video in PUBLIC_CLAIMS.query(
            store, [("keys", "holds", keys[at : at + MAX_HELD])], limit=_MAX_LOOKED_AT // 4
        )
        if video.video_id != report.video.id
    }
    theirs: dict[str, dict[str, Appearance]] = {}
    for each in (each for video in videos.values() for each in video.claims):
        theirs.setdefault(wording_key(each.claim), {}).setdefault(each.video_id, each)
    found = {
        our.passage_id: [
            their
            for their in theirs.get(wording_key(our.claim), {}).values()
            if same_claim(our.claim, their.claim)
        ][:_ELSEWHERE_SHOWN]
        for our in ours
    }
    return {id: others for id, others in found.items() if others}


def _first(terms: Iterable[str]) -> list[str]:
    return list(islice(dict.fromkeys(terms), _MAX_TERMS))
