"""A claim that was checked lately for one video is not searched and judged again for another."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from claimline.evidence.receipts import text_key
from claimline.language.text import words
from claimline.method.claims.same_claim import names_its_period, same_claim, wording_key
from claimline.method.constants import CLAIM_CACHE_SECONDS, MAX_COUNTING_TIER, REUSE_DAYS
from claimline.method.ids import digest, source_id
from claimline.method.model import Model
from claimline.method.report.earlier_checks import first_few
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.report.source import Source
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.clock import Clock
from claimline.ports.storage import Transaction, read_blob

COLLECTION = "results"
FORMAT = 1
_RESULT = ("check", "nearest", "trail", "too_recent")


class _Result(Model):
    video_id: str
    published: str | None
    """The day that it was judged as of, unless that was the day of the check."""
    checked_on: date
    passage: Passage


@dataclass(frozen=True)
class Reuse:
    store: Transaction
    setup: str
    """Changes with the engine, the method, and what is searched."""
    clock: Clock
    may_lend: Callable[[str], bool] = lambda _: True
    """Asked of the video that a result came from, each time that the result would be used."""
    afresh: bool = False
    """Results are kept for others, and none is taken."""

    def verify(self, verifier: Verifier, passage: Passage, video: Video, budget: Budget) -> Passage:
        """Verify a passage, or take a recent result for the same claim.

        One with the creator's own links is always verified afresh.
        """
        if passage.creator_links or passage.unmeasured_language:
            return verifier.verify(passage, video, budget)
        id = digest(self.setup, video.language, wording_key(passage.claim or "", passage.context))
        kept = None if self.afresh else self._kept(id)
        if kept and self._fits(kept, passage, video, verifier):
            return with_result_of(kept.passage, passage, video.id).but(
                reused_from=kept.checked_on.isoformat()
            )
        checked = verifier.verify(passage, video, budget)
        self._keep(id, checked, video)
        return checked

    def _kept(self, id: str) -> _Result | None:
        doc = self.store.get(COLLECTION, id)
        if doc is None or doc["format"] != FORMAT or doc["expires_at"] <= self.clock().timestamp():
            return None
        return _Result.model_validate_json(zlib.decompress(doc["body"]))

    def _keep(self, id: str, passage: Passage, video: Video) -> None:
        particular = ("echo_of_speaker", "reaction_to_video")
        if passage.check != "done" or passage.unknown_subject or passage.unmeasured_language:
            return
        if passage.awaits_the_web or any(
            rejection.reason in particular for rejection in passage.trail.rejected
        ):
            return
        now = self.clock()
        expires_at = (now + lifetime(passage)).timestamp()
        bare = passage.but(quote="", summary="", speaker=None, proposals=(), was=None)
        result = _Result(
            video_id=video.id, published=video.said_on, checked_on=now.date(), passage=bare
        )
        body = zlib.compress(result.model_dump_json().encode(), 1)
        self.store.put(COLLECTION, id, {"format": FORMAT, "expires_at": expires_at, "body": body})

    def _fits(self, kept: _Result, passage: Passage, video: Video, verifier: Verifier) -> bool:
        claim = passage.claim or ""
        return (
            same_claim(claim, kept.passage.claim or "")
            and (names_its_period(claim) or _close_in_time(kept.published, video.said_on))
            and self.may_lend(kept.video_id)
            and not meets_a_version(kept.passage, video.id, verifier.reading)
            and not any(_may_echo(s, passage, video, verifier) for s in kept.passage.sources)
        )


def lifetime(checked: Passage) -> timedelta:
    """Return how long a result may be used again. Where nothing was found, tomorrow may differ."""
    decided = any(source.tier <= MAX_COUNTING_TIER for source in checked.sources)
    return timedelta(days=REUSE_DAYS) if decided else timedelta(seconds=CLAIM_CACHE_SECONDS)


def meets_a_version(checked: Passage, video_id: str, reading: Reading) -> bool:
    """Return whether a checked claim's result involved a version of the draft itself, and so cannot
    be reused.
    """

    def is_one(url: str) -> bool:
        saved = reading.library(url) if reading.library else None
        return saved is not None and (saved.is_the_file(video_id) or reading.is_a_version(url))

    rejected = checked.trail.rejected
    urls = [*(s.url for s in checked.sources), *(n.url for n in checked.nearest)]
    return any(each.reason == "echo_of_speaker" for each in rejected) or any(
        map(is_one, (*urls, *(each.url for each in rejected if each.url)))
    )


def with_result_of(checked: Passage, passage: Passage, video_id: str) -> Passage:
    """Copy a checked passage's result to another.

    The sources get new ids, since votes belong to one video.
    """
    sources = (
        source.but(id=source_id(video_id, passage.claim or "", source.work, passage.context))
        for source in checked.sources
    )
    return passage.but(
        **{name: getattr(checked, name) for name in _RESULT},
        sources=tuple(sources),
        checked_before=first_few(passage.checked_before or checked.checked_before),
    )


def _close_in_time(one: str | None, other: str | None) -> bool:
    """Return whether two days are near enough to share a result.

    A changing quantity is judged as of the day on which it was said.
    """
    if one is None or other is None:
        return one == other
    return abs((date.fromisoformat(one) - date.fromisoformat(other)).days) <= REUSE_DAYS


def _may_echo(source: Source, passage: Passage, video: Video, verifier: Verifier) -> bool:
    """Return whether a reused source might only repeat this speaker, or react to their video."""
    if source.receipt is None:
        return True
    text = read_blob(verifier.blobs, text_key(source.receipt.sha256))
    if text is None or (video.youtube_id and video.youtube_id.encode() in text):
        return True
    named = set(words(f"{source.publisher} {source.title} {source.receipt.whole}"))
    return any(
        set(words(name)) <= named or verifier.reading.policy.named(name) is not None
        for name in filter(None, (passage.speaker, video.channel))
    )
