"""Finding public reports by their words, and the same claim in other public videos.

Each public report has one record here, written and deleted with its summary.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from claimline.errors import BadInput
from claimline.hosted.storage.records import SUMMARIES, Summary
from claimline.hosted.storage.tables import Table
from claimline.language.stems import keywords
from claimline.method.claims.same_claim import same_claim, wording_key
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.batch import Appearance, appearances
from claimline.method.report.report import Report
from claimline.ports.storage import MAX_HELD, Filter, Store, Transaction

_PAGE = 50
_MAX_WORDS = 30
_CLAIMS_SHOWN = 5
_ELSEWHERE_SHOWN = 10
# Firestore takes 40,000 index entries for one document.
_MAX_TERMS = 15_000


class PublicClaims(Model):
    video_id: str
    title: str
    claims: tuple[Appearance, ...]
    at: float | None = None
    """When it was analysed. An earlier release did not say."""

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


PUBLIC_CLAIMS = Table("claims", PublicClaims, ("words", "keys", "at"))


def keep(transaction: Transaction, report: Report) -> None:
    video = report.video
    new = PublicClaims(
        video_id=video.id,
        title=video.title,
        claims=tuple(appearances(report)),
        at=report.analysed_at.timestamp(),
    )
    if PUBLIC_CLAIMS.get(transaction, video.id) != new:
        PUBLIC_CLAIMS.put(transaction, video.id, new)


def search(store: Store, text: str, limit: int) -> list[Found]:
    """Find the public reports whose title, alone or with one claim, holds every word.

    The newest come first.
    """
    wanted = keywords(text)
    if not 0 < len(wanted) <= _MAX_WORDS:
        why = message("bad_search", "Search for 1 to {n} distinctive words.", n=_MAX_WORDS)
        raise BadInput(why, code="bad_search")
    likeliest = sorted(wanted, key=lambda word: (-len(word), word))[:4]
    filters: list[list[Filter]] = [[("words", "holds", (word,))] for word in likeliest]
    rarest = min(filters, key=lambda where: store.count(PUBLIC_CLAIMS.name, where))
    matches: dict[str, tuple[Appearance, ...]] = {}
    # Until upkeep has dated an earlier release's records, only reading all finds the newest.
    dated = store.count(PUBLIC_CLAIMS.name, [("at", ">=", 0)]) == store.count(PUBLIC_CLAIMS.name)
    for each in _holding(store, rarest, newest_first=dated):
        rest = wanted - keywords(each.title)
        claims = tuple(c for c in each.claims if (rest or wanted) <= keywords(c.claim))
        if claims or not rest:
            matches[each.video_id] = claims[:_CLAIMS_SHOWN]
        if dated and len(matches) == limit:
            break
    summaries = filter(None, SUMMARIES.get_many(store, list(matches)))
    newest = sorted(summaries, key=lambda summary: -summary.at)[:limit]
    return [Found(**dict(summary), claims=matches[summary.video.id]) for summary in newest]


def _holding(store: Store, where: list[Filter], *, newest_first: bool) -> Iterator[PublicClaims]:
    order_by, after = "at" if newest_first else None, None
    while page := PUBLIC_CLAIMS.query(
        store, where, order_by=order_by, descending=newest_first, limit=_PAGE, after=after
    ):
        yield from page
        after = page[-1].video_id, {"at": page[-1].at}


def elsewhere(store: Store, report: Report) -> dict[str, list[Appearance]]:
    """Find where other public videos make the claims of this report, by passage id."""
    ours = appearances(report)
    keys = tuple(dict.fromkeys(wording_key(each.claim) for each in ours))
    videos = {
        video.video_id: video
        for at in range(0, len(keys), MAX_HELD)
        for video in _making(store, keys[at : at + MAX_HELD])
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


def _making(store: Store, keys: tuple[str, ...]) -> Iterator[PublicClaims]:
    """Yield the public videos that make any of these claims, paging so that a common claim crowds
    out no rare one.
    """
    while keys:
        page = PUBLIC_CLAIMS.query(store, [("keys", "holds", keys)], limit=_PAGE)
        yield from page
        if len(page) < _PAGE:
            return
        seen = Counter(key for video in page for key in video.keys)
        wanting = tuple(key for key in keys if seen[key] <= _ELSEWHERE_SHOWN)
        if wanting == keys and len(keys) > 1:
            yield from (video for key in keys for video in _making(store, (key,)))
            return
        keys = wanting if wanting != keys else ()


def _first(terms: Iterable[str]) -> list[str]:
    return list(islice(dict.fromkeys(terms), _MAX_TERMS))
