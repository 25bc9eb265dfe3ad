"""The second pass, for one passage: search, read, judge."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from claimline.errors import BadReply, OutOfTime, Unavailable
from claimline.evidence.ranking import SentenceRanker
from claimline.evidence.receipts import text_key
from claimline.evidence.statistics.matching import Claim
from claimline.language import detect
from claimline.language.statistics import speaks_of_statistics
from claimline.method.constants import MAX_COUNTING_TIER, MAX_NEAREST, RECENT_EVENT_DAYS
from claimline.method.ids import sha256
from claimline.method.messages import message
from claimline.method.report.passage import Check, Passage
from claimline.method.report.refusals import REFUSALS
from claimline.method.report.report import Video
from claimline.method.report.source import Receipt, Rejection, Source, Stance, Trail
from claimline.method.scoring.selection import select
from claimline.method.text import shorten
from claimline.pipeline.first_pass.earlier_checks import with_checks_found
from claimline.pipeline.second_pass.citations import settled
from claimline.pipeline.second_pass.judging import Judged, judge
from claimline.pipeline.second_pass.leads import Lead, find_leads, proposal_titled
from claimline.pipeline.second_pass.parallel import side_by_side
from claimline.pipeline.second_pass.reading import Publication, Reading
from claimline.pipeline.second_pass.tables import Tables, look_up
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, SeriesOption
from claimline.ports.evidence import Candidate, NotASource, PageReader, SearchProvider
from claimline.ports.storage import Blobs

MAX_DOCUMENTS = 6
_MAX_PAGES_TRIED = 10
_READ_SECONDS = 20
_MAX_UNREAD_IN_TRAIL = 30


class Research(NamedTuple):
    passage: Passage
    stray: Sequence[Stance] = ()
    """The judge's stances, when none of its numbers matched a document."""


@dataclass
class _Pages:
    publications: list[Publication] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    led_to: dict[str, str] = field(default_factory=dict)
    unreadable: int = 0
    """Pages that a provider or the creator named. A model's guess may never have been a page."""
    may_open_later: bool = False


@dataclass(frozen=True)
class Verifier:
    engine: Engine
    providers: Sequence[SearchProvider]
    reading: Reading
    blobs: Blobs
    ranker: SentenceRanker = field(default_factory=SentenceRanker)

    def reading_with(self, reader: PageReader) -> "Verifier":
        """Return a copy that uses this reader, so that one analysis can remember the pages it has
        fetched.
        """
        return replace(self, reading=replace(self.reading, reader=reader))

    def verify(self, passage: Passage, video: Video | None, budget: Budget) -> Passage:
        """Search, read and judge, and return the passage with its sources, trail and `check` set.

        It is not yet assessed.

        An outage or the deadline is an outcome, not an error: the passage comes back with its
        proposed sources and still `needs_check`. Raises `EngineRefused` and `OverBudget`, which
        would stop every other passage too, and `Unavailable` from the blob store.
        """
        checked = self.research(passage, video, budget).passage
        # A second try, after an outage, must not lose what the first one found.
        return passage if checked.needs_check and passage.awaits_the_web else checked

    def research(self, passage: Passage, video: Video | None, budget: Budget) -> Research:
        language = video.language if video else detect(passage.claim or "")
        of_pages = [each for each in self.providers if each.scope != "statistics"]
        found = find_leads(passage, language, of_pages, self.reading.policy, budget)
        tables = self._tables(passage, video, language or "en", budget)
        pages = self._read(found.leads, passage, video, budget)
        candidates = (lead.candidate for lead in found.leads)
        passage = with_checks_found(passage, candidates, self.reading.policy, language)
        unread = (pages.rejected + found.rejected + tables.rejected)[:_MAX_UNREAD_IN_TRAIL]
        searches = (*found.searches, *tables.searches)
        passage = passage.but(trail=Trail(searches=searches, rejected=tuple(unread)))
        small_judge = self.engine.info.small_judge
        options = tables.options(small_judge=small_judge)
        judged = Judged([], [], [])
        try:
            if pages.publications or options:
                judged = self._judge(passage, video, pages.publications, budget, options)
        except OutOfTime:
            return Research(passage.but(check="out_of_time"))
        except (Unavailable, BadReply) as error:
            return Research(_unjudged(passage, str(error)))
        if judged.stray:
            unjudged = _unjudged(
                passage, message("judge.stray", "None of its numbers matched a document.")
            )
            return Research(unjudged, judged.stray)
        if tables.worked:
            judged = tables.added_to(judged, passage, video, small_judge=small_judge)
        refused = [*found.rejected, *pages.rejected, *judged.rejected]
        passage = passage.but(citations=settled(passage, pages.led_to, judged.sources, refused))
        return Research(self._settle(passage, judged, pages, budget))

    def examine(self, url: str, passage: Passage, video: Video, budget: Budget) -> Source:
        """Read and judge one address that a person suggests. Its stance is the judge's.

        Raises `NotASource` for a fault of the page, and the engine's errors for ours.
        """
        lead = Lead(Candidate(url=url), origin="community")
        step = budget.within(_READ_SECONDS)
        publication = self.reading.publication(lead, video, passage.speaker, step)
        judged = self._judge(passage, video, [publication], budget)
        if not judged.sources:
            reason = judged.rejected[0].reason
            raise NotASource(reason, REFUSALS[reason])
        self._keep_texts([judged.sources[0].receipt], [publication])
        return judged.sources[0]

    def _judge(
        self,
        passage: Passage,
        video: Video | None,
        read: Sequence[Publication],
        budget: Budget,
        series: Sequence[SeriesOption] = (),
    ) -> Judged:
        as_of = self._as_of(video)
        return judge(self.engine, self.ranker, passage, video, read, budget, as_of, series)

    def _as_of(self, video: Video | None) -> date:
        said_on = video.said_on if video else None
        return date.fromisoformat(said_on) if said_on else self.reading.clock().date()

    def _tables(self, passage: Passage, video: Video | None, spoken: str, budget: Budget) -> Tables:
        """Look for tables that bear on a claim, in the library and at any statistics office that
        could have them.
        """
        language, shelf = spoken.partition("-")[0].lower(), self.reading.tables
        asked = [p for p in self.providers if p.scope == "library" and shelf and shelf.has_tables]
        offices = [each for each in self.providers if each.scope == "statistics"]
        if not (asked or offices):
            return Tables()
        language = language if speaks_of_statistics(language) else "en"
        claim = Claim(passage.claim or "", language, self._as_of(video), passage.context)
        if offices and (offices == self.providers or claim.is_for_an_office):
            asked += offices
        return look_up(claim, asked, self.reading, video, passage.speaker, budget)

    def _read(
        self, leads: Sequence[Lead], passage: Passage, video: Video | None, budget: Budget
    ) -> _Pages:
        step = budget.within(min(_READ_SECONDS, budget.remaining / 2))

        def attempt(lead: Lead) -> Publication | NotASource | Unavailable | OutOfTime:
            try:
                return self.reading.publication(lead, video, passage.speaker, step)
            except (NotASource, Unavailable, OutOfTime) as error:
                return error

        pages, tried = _Pages(), 0
        # Pages that fail make room for the next leads.
        while batch := leads[:_MAX_PAGES_TRIED][tried:][: MAX_DOCUMENTS - len(pages.publications)]:
            tried += len(batch)
            for lead, outcome in zip(batch, side_by_side(attempt, batch), strict=True):
                _add(pages, lead, outcome)
        pages.rejected += [lead.rejected(Rejection(reason="not_read")) for lead in leads[tried:]]
        return pages

    def _settle(self, passage: Passage, judged: Judged, pages: _Pages, budget: Budget) -> Passage:
        proposals = {source.id: proposal_titled(source.title, passage) for source in judged.sources}
        kept, left_out = select(
            judged.sources,
            named={
                id for id, proposal in proposals.items() if proposal and proposal.named_by_speaker
            },
            proposed={id for id, proposal in proposals.items() if proposal},
        )
        counts = any(source.tier <= MAX_COUNTING_TIER for source in kept)
        # What a source says is shown with it, and so is not shown again as a nearest sentence.
        quoted = [source.receipt.whole for source in kept if source.receipt]
        near = [each for each in judged.nearest if not any(each.quote in q for q in quoted)]
        passage = passage.but(nearest=tuple(near[:MAX_NEAREST]))
        if judged.declined:
            passage = passage.but(**{judged.declined: True})
        receipts = [*(source.receipt for source in kept), *passage.nearest]
        self._keep_texts(receipts, pages.publications)
        for name in {receipt.sha256 for receipt in receipts if receipt} & judged.texts.keys():
            self.blobs.write(text_key(name), [judged.texts[name].encode(errors="replace")])
        check = "done" if counts else _outcome_without_a_source(passage, pages, budget)
        passage = _noting(passage, left_out + judged.rejected).but(check=check)
        if passage.needs_check:
            proposed = (source for source in passage.sources if source.state == "proposed")
            return passage.but(sources=(*kept, *proposed))
        return _noting(passage, _missing_proposals(passage, pages)).but(
            sources=tuple(kept),
            too_recent=_is_recent(passage.event_date, self.reading.clock().date()),
        )

    def _keep_texts(
        self, receipts: Sequence[Receipt | None], publications: Sequence[Publication]
    ) -> None:
        wanted = {receipt.sha256 for receipt in receipts if receipt}
        for text in (publication.document.text for publication in publications if wanted):
            # Most texts are new, so asking first would only add a call.
            if (name := sha256(text)) in wanted:
                self.blobs.write(text_key(name), [text.encode(errors="replace")])


def _add(
    pages: _Pages, lead: Lead, outcome: Publication | NotASource | Unavailable | OutOfTime
) -> None:
    if isinstance(outcome, Publication):
        twin = next((each for each in pages.publications if _same_work(each, outcome)), None)
        pages.led_to[lead.candidate.url] = (twin or outcome).document.url
        if twin is None:
            pages.publications.append(outcome)
        elif twin.guessed and not outcome.guessed:
            pages.publications[pages.publications.index(twin)] = outcome
        else:
            pages.rejected.append(lead.rejected(Rejection(reason="duplicate")))
        return
    reason = outcome.reason if isinstance(outcome, NotASource) else "unreadable"
    if reason == "unreadable" and not lead.guessed:
        pages.unreadable += 1
        pages.may_open_later |= not isinstance(outcome, NotASource)
    detail = (
        message("guessed_address", "An address that the model suggested.")
        if lead.guessed
        else str(outcome)
    )
    pages.rejected.append(lead.rejected(Rejection(reason=reason, detail=detail)))


def _same_work(one: Publication, other: Publication) -> bool:
    """Return whether two publications are one work.

    Many sites serve a page whatever a model has added to its address.
    """
    same_text = one.document.text == other.document.text
    return one.work == other.work or (same_text and (one.guessed or other.guessed))


def _outcome_without_a_source(passage: Passage, pages: _Pages, budget: Budget) -> Check:
    """Say why a passage got no source. A failure is never reported as "nothing found"."""
    if budget.remaining <= 0:
        return "out_of_time"
    if passage.trail.search_was_down or not passage.trail.for_the_claim:
        return "search_unavailable"
    if pages.unreadable == 0 or pages.unreadable < len(pages.publications):
        return "done"
    return "search_unavailable" if pages.may_open_later else "unreadable"


def _unjudged(passage: Passage, why: str) -> Passage:
    failure = Rejection(
        reason="not_read", detail=message("judge.failed", "The judge failed: {why}", why=why)
    )
    return _noting(passage, [failure]).but(check="search_unavailable")


def _noting(passage: Passage, rejections: Sequence[Rejection]) -> Passage:
    return passage.but(trail=passage.trail.but(rejected=(*rejections, *passage.trail.rejected)))


def _missing_proposals(passage: Passage, pages: _Pages) -> list[Rejection]:
    read = [proposal_titled(each.document.title, passage) for each in pages.publications]
    detail = message(
        "proposal_not_found",
        "The model proposed this title, but no such publication could be found and read.",
    )
    return [
        Rejection(title=shorten(proposal.title, 200), reason="not_found", detail=detail)
        for proposal in passage.proposals
        if proposal not in read
    ]


def _is_recent(event_date: str | None, today: date) -> bool:
    try:
        return 0 <= (today - date.fromisoformat(event_date or "")).days <= RECENT_EVENT_DAYS
    except ValueError:
        return False
