"""What moderators can do. Each action is in the audit log before it shows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from claimline.community.draft_versions import with_later_versions
from claimline.community.moderation.cases import close_answered_flags
from claimline.community.records import (
    ACTIONS,
    CASES,
    STANDINGS,
    Action,
    ActionKind,
    SourceRecord,
    SourceStanding,
    moment,
    source_record,
)
from claimline.community.sources.voting import Voting, begin_ban, is_banned
from claimline.errors import BadInput, Unavailable
from claimline.hosted.analyses.idempotency import IdempotentRequest
from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import VIDEOS, Now
from claimline.hosted.storage.tables import transact
from claimline.method.claims.carry_over import Anchor
from claimline.method.ids import digest
from claimline.method.report.passage import Kind, Passage
from claimline.method.report.report import Report
from claimline.method.rulings.amendments import Amendment
from claimline.method.rulings.correction import Correction
from claimline.method.rulings.overlay import Notice
from claimline.method.rulings.ruling import EditorRuling
from claimline.method.text import clock
from claimline.pipeline.editing.deciding import check_times, new_id
from claimline.ports.storage import Store, Transaction

SourceFlag = Literal["removed", "locked"]
_MARKS: dict[tuple[SourceFlag, bool], ActionKind] = {
    ("removed", True): "source_removed",
    ("removed", False): "source_restored",
    ("locked", True): "source_locked",
    ("locked", False): "source_unlocked",
}


@dataclass(frozen=True)
class Edit:
    """A moderator's changes to a passage. None leaves that part as it is."""

    claim: str | None = None
    kind: Kind | None = None
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, kw_only=True)
class Moderator:
    store: Store
    now: Now
    publishing: Publishing
    voting: Voting
    apply_amendments: Callable[[str], None]
    id: str

    def mark_source(self, source_id: str, mark: SourceFlag, on: bool, reason: str) -> bool:
        """Set or clear a mark on a source, such as its removal, and return False if it was already
        so.

        The reason is public. Votes are kept, so a source that is restored has them back.
        """
        kept = source_record(self.store, source_id)
        changed = transact(self.store, lambda each: self.mark_in(each, kept, mark, on, reason))
        self.show(kept.video_id)
        return changed is not None

    def mark_in(
        self,
        transaction: Transaction,
        kept: SourceRecord,
        mark: SourceFlag,
        on: bool,
        reason: str,
        **about: Any,
    ) -> Action | None:
        """Set or clear a flag on a source inside a transaction, and return its log entry, or None
        if it was already so.
        """
        source_id, kind = kept.source.id, _MARKS[mark, on]
        old = STANDINGS.get(transaction, source_id) or SourceStanding(video_id=kept.video_id)
        if (new := old.but(**{mark: on})) == old:
            return None
        STANDINGS.put(transaction, source_id, new)
        # The words around the reason are added as it is published.
        notice = self.notice(kind, reason, kept.judged[-1].anchor, source_id=source_id)
        about |= {"video_id": kept.video_id, "source_id": source_id, "notice": notice}
        return self.log(transaction, kind, reason, **about)

    def correct(
        self, video_id: str, passage_id: str, edit: Edit, reason: str, idempotency_key: str | None
    ) -> None:
        """Edit a passage and have it checked again, even if nothing is edited.

        The reason is public.
        """
        once = IdempotentRequest(
            self.id, idempotency_key, digest(video_id, passage_id, repr(edit), reason)
        )
        report = documents.read(self.store, video_id).report()
        passage = passage_of(report, passage_id)
        amendment = _amendment(report, passage, edit)
        text = f"{_in_words(amendment)} {reason}"
        notice = self.notice("passage_corrected", text, amendment.after, passage_id=passage_id)

        def work(transaction: Transaction) -> None:
            if not once.earlier(transaction, self.now()):
                about = {"video_id": video_id, "notice": notice, "amendment": amendment}
                action = self.log(transaction, "passage_corrected", reason, **about)
                once.remember(transaction, action.id, self.now())

        transact(self.store, work)
        self.amend(video_id)

    def amend(self, video_id: str) -> None:
        """Apply the moderators' logged edits to a video's analysis, and republish.

        If that fails now, upkeep does it later.
        """
        with suppress(Conflict, NotFound, Unavailable):
            self.apply_amendments(video_id)
        self.show(video_id)

    def take_down(self, video_id: str, down: bool, reason: str) -> bool:
        """Hide a report from readers, or restore it. The reason goes only to the moderation log."""
        record = VIDEOS.get(self.store, video_id)
        if record is None:
            raise documents.missing(None)
        if down and not record.taken_down:
            self.publishing.take_down(
                video_id,
                lambda each: self.log(each, "report_taken_down", reason, video_id=video_id),
            )
        elif record.taken_down and not down:
            self.log(self.store, "report_put_back", reason, video_id=video_id)
            self.publishing.put_back(video_id)
        if down:
            self.close_flags(video_id)
        self.show(video_id)
        return record.taken_down != down

    def close_flags(self, video_id: str) -> None:
        """Close the reports of abuse about a report that has been taken down."""
        cases = [case for _, case in CASES.scan(self.store, [("video_id", "==", video_id)])]
        close_answered_flags(self.store, cases, None, self.now())

    def ban(self, account_id: str, banned: bool, reason: str) -> bool:
        """Ban an account, or lift its ban. The reason goes only to the moderation log."""

        def work(transaction: Transaction) -> bool:
            if is_banned(transaction, account_id) == banned:
                return False
            begin_ban(transaction, account_id, banned, self.now())
            kind: ActionKind = "account_banned" if banned else "ban_lifted"
            self.log(transaction, kind, reason, account_id=account_id)
            return True

        changed = transact(self.store, work)
        self.voting.finish_ban(account_id)
        return changed

    def log_ruling(self, target: Transaction, ruling: EditorRuling, **about: Any) -> Action:
        about |= {"video_id": ruling.video_id, "source_id": ruling.source and ruling.source.id}
        return self.log(target, "ruling", ruling.reason, id=ruling.id, ruling=ruling, **about)

    def log(self, target: Transaction, kind: ActionKind, reason: str, **about: Any) -> Action:
        id = about.pop("id", None) or new_id()
        action = Action(
            id=id, kind=kind, at=self.now(), moderator_id=self.id, reason=reason, **about
        )
        return ACTIONS.put(target, id, action)

    def notice(self, kind: str, text: str, anchor: Anchor | None, **ids: Any) -> Notice:
        correction = Correction(at=moment(self.now()), kind=kind, text=text, **ids)
        return Notice(correction=correction, anchor=anchor)

    def show(self, video_id: str) -> None:
        with suppress(Unavailable):  # Upkeep publishes what the log says has changed.
            for each in with_later_versions(self.store, video_id):
                self.publishing.publish(each)


def passage_of(report: Report, passage_id: str) -> Passage:
    found = next((passage for passage in report.passages if passage.id == passage_id), None)
    if found is None:
        raise NotFound("This report has no such passage. Load the report again.")
    return found


def _amendment(report: Report, passage: Passage, edit: Edit) -> Amendment:
    before = Anchor.of(passage)
    given = {"claim": edit.claim, "start": edit.start, "end": edit.end}
    after = before.but(**{name: value for name, value in given.items() if value is not None})
    check_times(report, passage, after.start, after.end)
    kind = edit.kind or ("fact" if edit.claim else passage.kind)
    if kind == "fact" and not after.claim:
        raise BadInput("A passage of kind fact needs a claim.")
    changed = None if kind == passage.kind else kind
    return Amendment(passage_id=passage.id, before=before, after=after, kind=changed)


def _quoted(claim: str) -> str:
    return f"“{claim.removesuffix('.')}”"


def _in_words(amendment: Amendment) -> str:
    before, after = amendment.before, amendment.after
    said = []
    if after.claim != before.claim:
        was = f", in place of {_quoted(before.claim)}" if before.claim else ""
        said.append(f"The claim is now {_quoted(after.claim)}{was}.")
    if amendment.kind:
        said.append(f"The passage is now of the kind “{amendment.kind}”.")
    if (after.start, after.end) != (before.start, before.end):
        spans = [f"{clock(each.start)} to {clock(each.end)}" for each in (after, before)]
        said.append(f"It runs from {spans[0]}, not from {spans[1]}.")
    return " ".join(said) or "The passage was sent to be checked again."
