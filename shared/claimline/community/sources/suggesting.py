"""Suggesting a source: it is published only with a receipt for the stance that was stated."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from claimline.community.moderation.moderator import passage_of
from claimline.community.records import (
    CITED,
    STANDINGS,
    SUGGESTED_NAMES,
    SUGGESTIONS,
    SourceRecord,
    SuggestedName,
    source_record,
)
from claimline.community.sources.checking import SourceChecker
from claimline.community.sources.voting import refuse_if_banned
from claimline.errors import BadInput, ClaimlineError, Unavailable
from claimline.evidence.urls import canonical_url, doi_in, is_doi_link
from claimline.hosted.accounts.accounts import require_full_account
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.analyses.idempotency import IdempotentRequest
from claimline.hosted.errors import Conflict, Forbidden
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import Account, Now
from claimline.hosted.storage.tables import transact
from claimline.method.claims.carry_over import Anchor, Anchored, ClaimFinder
from claimline.method.constants import SUGGESTIONS_PER_DAY
from claimline.method.ids import digest, source_id
from claimline.method.model import Model
from claimline.method.report.passage import Passage
from claimline.method.report.refusals import REFUSALS
from claimline.method.report.report import Report
from claimline.method.report.source import Source, Stance
from claimline.ports.evidence import NotASource, SourcePolicy
from claimline.ports.storage import Filter, Store, Transaction

log = logging.getLogger(__name__)

CHECKS = Quota("checks of suggested sources", SUGGESTIONS_PER_DAY)
_REPEAT = "already_suggested"
_WHAT_TO_DO: dict[Stance, str] = {
    "supports": "It supports the claim. Suggest it again, saying so.",
    "contradicts": "It contradicts the claim. Suggest it again, saying so.",
    "qualifies": "It only limits the claim. If that matters, flag the passage instead.",
}


class Suggestion(Model):
    video_id: str
    passage_id: str
    url: str
    stance: Literal["supports", "contradicts"]


class _Result(Model):
    """The outcome of checking a suggested source, kept so that a repeated request uses no second
    check.
    """

    source_id: str = ""
    code: str = ""
    message: str = ""

    def source(self, store: Store) -> Source:
        if self.source_id:
            return source_record(store, self.source_id).source
        raise (Conflict if self.code == _REPEAT else BadInput)(self.message, code=self.code)


@dataclass(frozen=True, kw_only=True)
class Suggestions:
    store: Store
    now: Now
    policy: SourcePolicy
    checker: SourceChecker
    publishing: Publishing

    def suggest(self, who: Account, wanted: Suggestion, idempotency_key: str | None) -> Source:
        self._admit(who)
        once = IdempotentRequest(
            who.id, idempotency_key, digest("suggest", *wanted.model_dump().values())
        )
        if earlier := once.earlier(self.store, self.now()):
            return _Result.model_validate_json(earlier).source(self.store)
        report = documents.read(self.store, wanted.video_id).report()
        passage = _passage(report, wanted.passage_id)
        admission = self.policy.admission(wanted.url)
        # A DOI link is judged by where it leads.
        if not admission.accepted and not (is_doi_link(wanted.url) and doi_in(wanted.url)):
            reason = admission.reason or "not_approved"
            raise BadInput(REFUSALS[reason], code=reason)
        self._refuse_repeats(report, passage, _names(wanted.url))
        self.checker.refuse_unless_open()

        slot = CHECKS.take(self.store, who.id, self.now())
        try:
            result = self._settle(who, once, slot, wanted, self._check(wanted, report, passage))
        except Exception as error:
            CHECKS.give_back(self.store, who.id, slot)
            if isinstance(error, NotASource):
                raise BadInput(str(error), code=error.reason) from None
            if not isinstance(error, ClaimlineError) or error.code in ("key_reused", "banned"):
                raise
            log.warning("A check failed.", extra={"event": "suggestion_failed", "code": error.code})
            message = (
                "We could not check it just now, and this used none of your checks. Try again."
            )
            raise Unavailable(message) from error
        if result.source_id:
            with suppress(
                Unavailable
            ):  # The event of the new source publishes it too, a little later.
                self.publishing.publish(wanted.video_id)
        return result.source(self.store)

    def checks_left(self, who: Account) -> int:
        return CHECKS.left(self.store, who.id, self.now())

    def _admit(self, who: Account) -> None:
        require_full_account(who)
        refuse_if_banned(self.store, who.id)
        if not who.adult:
            raise Forbidden("State that you are 18 or older to suggest a source.", code="not_adult")

    def _refuse_repeats(self, report: Report, passage: Passage, names: set[str]) -> None:
        if any(SUGGESTED_NAMES.get(self.store, digest(report.video.id, name)) for name in names):
            raise _repeat()
        if any(names & _names(source.url, source.work) for source in passage.sources):
            raise Conflict("This passage already has that source.", code=_REPEAT)
        for name in names:
            cited: list[Filter] = [("video_id", "==", report.video.id), ("work", "==", name)]
            for id, kept in CITED.scan(self.store, cited):
                standing = STANDINGS.get(self.store, id)
                if (
                    standing
                    and standing.removed
                    and ClaimFinder([passage]).closest(kept.judged[0].anchor)
                ):
                    raise Conflict("A moderator has removed that source.", code=_REPEAT)

    def _check(self, wanted: Suggestion, report: Report, passage: Passage) -> Anchored | _Result:
        """Read and judge a suggested address, and return the source or its rejection.

        Whatever this raises is a failure on our side.
        """
        try:
            source = self.checker.examine(wanted.url, passage, report.video)
            self._refuse_repeats(report, passage, _names(source.url, source.work))
        except NotASource as error:
            if error.reason == "not_read":
                raise
            # The reader's own words say why, and name any limit that the page is past.
            why = f"{error} Try another address for it." if error.reason == "unreadable" else None
            return _Result(code=error.reason, message=why or REFUSALS[error.reason])
        except Conflict as error:
            return _Result(code=error.code, message=str(error))
        if source.stance != wanted.stance:
            message = f"{REFUSALS['wrong_stance']} {_WHAT_TO_DO[source.stance]}"
            return _Result(code="wrong_stance", message=message)
        # Not named after the claim: a work is suggested once a video, and may move between claims.
        named = source.but(id=source_id(report.video.id, "", source.work))
        return Anchored(anchor=Anchor.of(passage), source=named)

    def _settle(
        self,
        who: Account,
        once: IdempotentRequest,
        slot: float,
        wanted: Suggestion,
        found: Anchored | _Result,
    ) -> _Result:
        def work(transaction: Transaction) -> _Result:
            now = self.now()
            if earlier := once.earlier(transaction, now):
                CHECKS.give_back_in(transaction, who.id, slot)
                return _Result.model_validate_json(earlier)
            refuse_if_banned(transaction, who.id)
            result = (
                found if isinstance(found, _Result) else _keep(transaction, who, wanted, found, now)
            )
            once.remember(transaction, result.model_dump_json(), now)
            return result

        return transact(self.store, work)


def _passage(report: Report, passage_id: str) -> Passage:
    found = passage_of(report, passage_id)
    if not found.checkable:
        raise BadInput("That passage has no claim to check.", code="not_a_claim")
    if found.unknown_subject:
        message = "We could not tell what that claim is about. Flag it, so that it is corrected."
        raise BadInput(message, code="unknown_subject")
    return ClaimFinder(report.passages).first(found)


def _names(url: str, work: str = "") -> set[str]:
    doi = doi_in(url)
    return set(filter(None, (canonical_url(url), doi and f"doi:{doi.lower()}", work)))


def _repeat() -> Conflict:
    return Conflict("That source has already been suggested for this video.", code=_REPEAT)


def _keep(
    transaction: Transaction, who: Account, wanted: Suggestion, found: Anchored, now: float
) -> _Result:
    source, video_id = found.source, wanted.video_id
    names = sorted(_names(wanted.url) | _names(source.url, source.work))
    if any(SUGGESTED_NAMES.get(transaction, digest(video_id, name)) for name in names):
        return _Result(code=_REPEAT, message=str(_repeat()))
    for name in names:
        SUGGESTED_NAMES.put(transaction, digest(video_id, name), SuggestedName(video_id=video_id))
    kept = SourceRecord(video_id=video_id, judged=(found,), at=now, account_id=who.id)
    SUGGESTIONS.put(transaction, source.id, kept)
    return _Result(source_id=source.id)
