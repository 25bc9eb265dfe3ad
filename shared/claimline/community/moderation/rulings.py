"""A moderator's rulings. Each is one line of the log, laid over every later publication."""

from dataclasses import dataclass

from claimline.community.moderation.moderator import Moderator, passage_of
from claimline.community.records import ACTIONS, Action, find_standing, moment
from claimline.community.sources.checking import SourceChecker
from claimline.hosted.analyses.idempotency import IdempotentRequest
from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import VIDEOS
from claimline.hosted.storage.tables import transact
from claimline.method.ids import digest
from claimline.method.messages import message
from claimline.method.rulings.ruling import EditorRuling
from claimline.pipeline.editing.deciding import Editing, RulingRequest
from claimline.pipeline.second_pass.own_documents import with_own_documents
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.storage import Transaction

NO_SUCH_RULING = message("no_such_ruling", "There is no such ruling.")


@dataclass(frozen=True)
class Rulings:
    moderator: Moderator
    checker: SourceChecker
    scheduler: str
    by_owner: bool = False
    """Whoever acts is the sender of the upload, and readers are told so."""

    def rule(
        self, video_id: str, passage_id: str, request: RulingRequest, idempotency_key: str | None
    ) -> EditorRuling:
        acting, store = self.moderator, self.moderator.store
        asked = digest("ruling", video_id, passage_id, request.model_dump_json())
        once = IdempotentRequest(acting.id, idempotency_key, asked)
        if earlier := once.earlier(store, acting.now()):
            return _ruling(ACTIONS.get(store, earlier))
        made = self._made(video_id, passage_id, request)

        def work(transaction: Transaction) -> EditorRuling:
            if earlier := once.earlier(transaction, acting.now()):
                return _ruling(ACTIONS.get(transaction, earlier))
            acting.log_ruling(transaction, made)
            once.remember(transaction, made.id, acting.now())
            return made

        ruling = transact(store, work)
        acting.show(video_id)
        return ruling

    def _made(self, video_id: str, passage_id: str, request: RulingRequest) -> EditorRuling:
        store = self.moderator.store
        report = documents.read(store, video_id).report()
        passage = passage_of(report, passage_id)
        if request.action == "correct_claim":
            self.checker.refuse_unless_open()
        with self.checker.booked() as budget:
            editing = Editing(report, lambda: (self._verifier(video_id), budget))
            ruling = editing.ruling(passage, request, moment(self.moderator.now()))
        if ruling.source and find_standing(store, ruling.source.id).removed:
            why = message("restore_it", "That source has been removed. Restore it from the log.")
            raise Conflict(why, code="source_removed")
        source = ruling.source
        if source and request.stance:
            source = source.but(by_owner=self.by_owner)
        return ruling.but(by_owner=self.by_owner, source=source)

    def _verifier(self, video_id: str) -> Verifier:
        record, verifier = VIDEOS.get(self.moderator.store, video_id), self.checker.verifier()
        private = record is not None and record.is_private(self.scheduler)
        return with_own_documents(verifier) if private else verifier


def _ruling(action: Action | None) -> EditorRuling:
    if action is None or action.ruling is None:
        raise NotFound(NO_SUCH_RULING)
    return action.ruling
