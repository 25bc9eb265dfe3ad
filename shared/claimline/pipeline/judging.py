"""The judge step of the second pass: one model call, then code checks everything it said."""

from collections.abc import Sequence
from typing import NamedTuple

from claimline.evidence.excerpts import excerpts
from claimline.evidence.receipts import find_quotation, find_receipt
from claimline.method.ids import source_id
from claimline.method.independence import fingerprint
from claimline.method.passage import Passage
from claimline.method.report import Video
from claimline.method.source import Reason, Rejection, Source, Stance
from claimline.method.text import shorten, without_links
from claimline.pipeline.reading import Publication
from claimline.pipeline.retry import retry_rate_limited
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Finding, JudgeRequest, NumberedDocument

_NOTE_CHARS = 400
TITLE_CHARS = 300


class Judged(NamedTuple):
    sources: list[Source]
    rejected: list[Rejection]
    stray: list[Stance]
    """The judge's stances, when none of its numbers matched a document."""


def judge(
    engine: Engine,
    passage: Passage,
    video: Video | None,
    publications: Sequence[Publication],
    budget: Budget,
) -> Judged:
    claim = passage.claim or ""
    numbered = dict(enumerate(publications, start=1))
    about = " ".join((claim, *passage.queries))
    exhibits = tuple(_exhibit(number, each, about) for number, each in numbered.items())
    case = JudgeRequest(
        claim=claim, exhibits=exhibits, quote=passage.quote, speaker=passage.speaker, video=video
    )
    findings = retry_rate_limited(lambda: engine.judge(case, budget), budget)
    sources, rejected = [], []
    for number, publication in numbered.items():
        source = _source(publication, [f for f in findings if f.number == number])
        if isinstance(source, Source):
            name = source_id(video.id if video else "", claim, publication.work)
            sources.append(source.but(id=name, small_judge=engine.info.small_judge))
        else:
            document = publication.document
            title = shorten(document.title, TITLE_CHARS)
            rejected.append(Rejection(url=document.url, title=title, reason=source))
    stances = [(f.number, f.stance) for f in findings if f.stance and not f.excluded]
    matched = any(number in numbered for number, _ in stances)
    return Judged(sources, rejected, [] if matched else list(dict(stances).values()))


def stance_of(engine: Engine, claim: str, text: str, budget: Budget) -> Stance | None:
    """What a check would make of one text: the same excerpts, judge and receipt."""
    exhibit = NumberedDocument(number=1, publisher="", title="", excerpts=excerpts(text, claim))
    findings = engine.judge(JudgeRequest(claim=claim, exhibits=(exhibit,), quote=claim), budget)
    finding = _the_finding([finding for finding in findings if finding.number == 1])
    if isinstance(finding, Finding) and find_quotation(text, finding.quote):
        return finding.stance
    return None


def _exhibit(number: int, publication: Publication, about: str) -> NumberedDocument:
    document = publication.document
    return NumberedDocument(
        number=number,
        publisher=publication.publisher,
        title=shorten(document.title, TITLE_CHARS),
        date=document.date,
        fact_checker=publication.fact_checker,
        excerpts=excerpts(document.text, about),
    )


def _the_finding(findings: Sequence[Finding]) -> Finding | Reason:
    for finding in findings:
        if finding.excluded:
            return finding.excluded
    taken = [finding for finding in findings if finding.stance]
    # A judge that takes two sides on one document has not made up its mind.
    return taken[0] if len({finding.stance for finding in taken}) == 1 else "no_stance"


def _source(publication: Publication, findings: Sequence[Finding]) -> Source | Reason:
    finding = _the_finding(findings)
    if not isinstance(finding, Finding):
        return finding
    document = publication.document
    receipt = find_receipt(document, finding.quote)
    if receipt is None or finding.stance is None:
        return "no_receipt"
    return Source(
        id="",
        origin=publication.origin,
        state="verified",
        stance=finding.stance,
        url=document.url,
        title=shorten(document.title, TITLE_CHARS),
        publisher=publication.publisher,
        tier=publication.tier,
        date=document.date,
        note=f"{shorten(without_links(finding.note), _NOTE_CHARS)} {publication.caveat}".strip(),
        receipt=receipt,
        work=publication.work,
        voice=publication.voice,
        fingerprint=fingerprint(document.text),
        fact_checker=publication.fact_checker,
        live_debate=finding.live_debate,
    )
