"""What the sender of an upload may rule on their own unlisted report, with no moderator's role."""

from dataclasses import dataclass, replace

from claimline.community.moderation.moderator import passage_of
from claimline.community.moderation.rulings import Rulings
from claimline.community.records import ACTIONS
from claimline.community.sources.voting import is_banned
from claimline.hosted.accounts.accounts import require_role
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.analyses.orders import has_sent
from claimline.hosted.errors import Forbidden
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import VIDEOS, Account
from claimline.method.messages import message
from claimline.method.rulings.ruling import EditorRuling
from claimline.pipeline.editing.deciding import RulingRequest

# Each reads pages or calls a model, at the operator's cost.
_COSTLY = Quota("rulings that add a source or correct a claim", 30)
_ANY = Quota("rulings", 1000)


@dataclass(frozen=True)
class OwnersRulings:
    rulings: Rulings
    who: Account

    def rule(
        self, video_id: str, passage_id: str, request: RulingRequest, idempotency_key: str | None
    ) -> EditorRuling:
        """Make a ruling as an upload's sender, unless a moderator has ruled on that passage."""
        acting = self.rulings.moderator
        self._require_owner(video_id)
        passage = passage_of(documents.read(acting.store, video_id).report(), passage_id)
        if any(each.stands and not each.by_owner for each in passage.corrections):
            why = message("moderators_passage", "A moderator has ruled on this. You can appeal.")
            raise Forbidden(why, code="moderators_passage")
        quota = _COSTLY if request.action in ("add_source", "correct_claim") else _ANY
        quota.take(acting.store, self.who.id, acting.now())
        as_owner = replace(self.rulings, by_owner=True)
        return as_owner.rule(video_id, passage_id, request, idempotency_key)

    def require_their_own(self, ruling_id: str) -> None:
        action = ACTIONS.get(self.rulings.moderator.store, ruling_id)
        theirs = action and action.moderator_id == self.who.id and action.ruling
        self._require_owner(theirs.video_id if theirs and theirs.by_owner else None)

    def _require_owner(self, video_id: str | None) -> None:
        """Raise unless the caller sent this upload or is a moderator.

        The error is that of a missing role, so it does not reveal which reports exist.
        """
        store = self.rulings.moderator.store
        record = VIDEOS.get(store, video_id) if video_id else None
        owns = record and record.alias and has_sent(store, self.who, record)
        if not owns or is_banned(store, self.who.id):
            require_role(self.who, "moderator")
