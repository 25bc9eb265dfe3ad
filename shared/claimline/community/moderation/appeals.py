"""Appeals, and the one queue that they share with what the method sends to the moderators."""

import logging
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from claimline.community.moderation.moderator import passage_of
from claimline.community.records import (
    CASES,
    Capacity,
    CaseKind,
    CaseOutcome,
    ModerationCase,
    Remedy,
    moment,
)
from claimline.community.sources.voting import refuse_if_banned
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.analyses.idempotency import IdempotentRequest
from claimline.hosted.errors import NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import Account, Now
from claimline.hosted.storage.tables import transact
from claimline.method.claims.carry_over import Anchor
from claimline.method.constants import APPEAL_TRIAGE
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.ports.storage import Store, Transaction

log = logging.getLogger(__name__)

_APPEALS = Quota("appeals", 20)


class NewAppeal(Model):
    video_id: str
    passage_id: str | None
    source_id: str | None
    capacity: Capacity
    text: str
    abuse: bool = False


class Appeal(Model):
    """A case as its sender sees it."""

    id: str
    kind: CaseKind
    video_id: str
    version: int
    """Of the report that was flagged, which `passage_id` belongs to."""
    passage_id: str | None
    source_id: str | None
    claim: str | None
    capacity: Capacity | None
    text: str
    sent_at: datetime
    due_at: datetime
    outcome: CaseOutcome | None
    """None while it is open."""
    reply: str
    decided_at: datetime | None
    remedy: Remedy | None
    """What upholding it did."""
    undone: bool
    """A moderator has since undone that."""

    @classmethod
    def of(cls, case: ModerationCase) -> Self:
        worked_out = {
            "claim": (case.anchor and case.anchor.claim) or None,
            "sent_at": moment(case.at),
            "due_at": moment(case.due_at),
            "decided_at": None if case.decided_at is None else moment(case.decided_at),
        }
        return cls.model_validate(dict(case) | worked_out)


@dataclass(frozen=True)
class Appeals:
    store: Store
    now: Now

    def send(self, who: Account, flag: NewAppeal, idempotency_key: str | None) -> ModerationCase:
        refuse_if_banned(self.store, who.id)
        asked = digest("appeal", *flag.model_dump(exclude_defaults=True).values())
        once = IdempotentRequest(who.id, idempotency_key, asked)
        if earlier := once.earlier(self.store, self.now()):
            return self.own(who, earlier)
        case = self._case(who, flag)

        def work(transaction: Transaction) -> ModerationCase:
            if earlier := once.earlier(transaction, case.at):
                return CASES.get(transaction, earlier) or case
            _APPEALS.take_in(transaction, who.id, case.at)
            once.remember(transaction, case.id, case.at)
            return CASES.put(transaction, case.id, case)

        return transact(self.store, work)

    def own(self, who: Account, appeal_id: str) -> ModerationCase:
        case = CASES.get(self.store, appeal_id)
        if case is None or case.account_id != who.id:
            raise NotFound("You have no such appeal.")
        return case

    def sent_by(self, account_id: str) -> list[Appeal]:
        """List an account's appeals, newest first."""
        cases = (case for _, case in CASES.scan(self.store, [("account_id", "==", account_id)]))
        return [Appeal.of(case) for case in sorted(cases, key=lambda case: -case.at)]

    def count_overdue(self) -> int:
        return self.store.count(CASES.name, [("open_until", "<", self.now())])

    def warn_if_overdue(self) -> None:
        if overdue := self.count_overdue():
            facts = {"event": "appeals_overdue", "counts": {"overdue": overdue}}
            log.warning("Cases in the moderators' queue are past their time.", extra=facts)

    def _case(self, who: Account, flag: NewAppeal) -> ModerationCase:
        report = documents.read(self.store, flag.video_id).report()
        passages = [passage_of(report, flag.passage_id)] if flag.passage_id else []
        if flag.source_id:
            among = passages or report.passages
            passages = [p for p in among if any(s.id == flag.source_id for s in p.sources)]
            if not passages and all(s.id != flag.source_id for s in report.unplaced_sources):
                raise NotFound("This report has no such source there. Load the report again.")
        now = self.now()
        return ModerationCase(
            **flag.model_dump(exclude={"passage_id"}),
            id=secrets.token_hex(16),
            kind="abuse" if flag.abuse else "appeal",
            version=report.version,
            passage_id=passages[0].id if passages else None,
            anchor=Anchor.of(passages[0]) if passages else None,
            colour=passages[0].colour if passages else None,
            account_id=who.id,
            at=now,
            due_at=now + APPEAL_TRIAGE,
        )
