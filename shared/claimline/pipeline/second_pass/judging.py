"""The judge step of the second pass: one model call, then code checks everything it said."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from claimline.evidence.excerpts import excerpts_around
from claimline.evidence.ranking import Ranked, SentenceRanker, Text
from claimline.evidence.receipts import find_quotation, find_receipt
from claimline.figures.checking import Figures
from claimline.figures.said import Said
from claimline.language import detect
from claimline.method.constants import MAX_COUNTING_TIER
from claimline.method.ids import source_id
from claimline.method.messages import sentences
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.report.source import Nearest, Reason, Rejection, Source, Stance
from claimline.method.scoring.independence import fingerprint
from claimline.method.text import shorten, without_links
from claimline.pipeline.retry import retry_rate_limited
from claimline.pipeline.second_pass.nearest import nearest, set_aside
from claimline.pipeline.second_pass.reading import Publication
from claimline.pipeline.second_pass.safeguards import Dropped, held_to_its_figures, of_its_time
from claimline.ports.budget import Budget
from claimline.ports.engine import (
    Declined,
    Engine,
    Finding,
    JudgeRequest,
    NumberedDocument,
    SeriesOption,
)

_NOTE_CHARS = 400
TITLE_CHARS = 300
_BEST_SENTENCES = 8
_OPEN_TO_ARITHMETIC = ("supports", "contradicts", "unsure", "figures")


class Judged(NamedTuple):
    sources: list[Source]
    rejected: list[Rejection]
    stray: list[Stance]
    """The judge's stances, when none of its numbers matched a document."""
    nearest: tuple[Nearest, ...] = ()
    declined: Declined | None = None
    chosen: tuple[int, ...] | None = None
    """The numbers of the series that would settle the claim, from a judge that chooses."""
    texts: Mapping[str, str] = {}
    """What to keep of each table that is quoted, by its hash."""


def judge(
    engine: Engine,
    ranker: SentenceRanker,
    passage: Passage,
    video: Video | None,
    publications: Sequence[Publication],
    budget: Budget,
    as_of: date,
    series: Sequence[SeriesOption] = (),
) -> Judged:
    claim = passage.claim or ""
    numbered = dict(enumerate(publications, start=1))
    texts = [Text(shorten(p.document.title, TITLE_CHARS), p.document.text) for p in publications]
    about = " ".join((claim, *passage.queries))
    checks = [index for index, each in enumerate(publications) if each.fact_checker]
    request, ranking = _request(
        claim, about, texts, video.language if video else None, ranker, checks
    )
    if video and video.language_given:
        request = request.but(language=video.language)
    documents = (
        each.but(publisher=p.publisher, date=p.document.date, fact_checker=p.fact_checker)
        for each, p in zip(request.exhibits, publications, strict=True)
    )
    spoken = {"quote": passage.quote, "context": passage.context, "speaker": passage.speaker}
    request = request.but(exhibits=tuple(documents), video=video, as_of=as_of.isoformat(), **spoken)
    request = request.but(series=tuple(series))
    answers = retry_rate_limited(lambda: engine.judge(request, budget), budget)
    chosen = next((each.series for each in answers if each.series is not None), None)
    findings = [each for each in answers if each.series is None]
    said = Said(claim, request.language or "en")
    sources, rejected, dropped = [], [], []
    for number, publication in numbered.items():
        about_it = [each for each in findings if each.number == number]
        if engine.info.small_judge:
            about_it = [_by_arithmetic(said, publication, each) for each in about_it]
        source = _source(publication, about_it)
        if isinstance(source, Source):
            name = source_id(video.id if video else "", claim, publication.work, passage.context)
            held = held_to_its_figures(
                said, source.but(id=name, small_judge=engine.info.small_judge)
            )
            if isinstance(held, Dropped):
                dropped.append(held)
            else:
                sources.append(held)
        else:
            document = publication.document
            title = shorten(document.title, TITLE_CHARS)
            rejected.append(Rejection(url=document.url, title=title, reason=source))
    sources, stale = of_its_time(said, as_of, sources)
    rejected += [each.rejection for each in (*stale, *dropped)]
    stances = [(f.number, f.stance) for f in findings if f.stance and not f.excluded]
    matched = any(number in numbered for number, _ in stances)
    stray = [] if matched else list(dict(stances).values())
    declined = next((finding.declined for finding in findings if finding.declined), None)
    if any(each.tier <= MAX_COUNTING_TIER for each in sources):
        return Judged(
            sources=sources,
            rejected=rejected,
            stray=stray,
            nearest=(),
            declined=declined,
            chosen=chosen,
        )
    near = nearest(claim, publications, [each.title for each in texts], ranking, findings)
    first = {n.quote: n for each in (*stale, *dropped) if (n := set_aside(each.source))}
    near = (*first.values(), *(each for each in near if each.quote not in first))
    return Judged(
        sources=sources,
        rejected=rejected,
        stray=stray,
        nearest=near,
        declined=declined,
        chosen=chosen,
    )


def _by_arithmetic(claim: Said, publication: Publication, finding: Finding) -> Finding:
    """Set the local judge's stance by arithmetic, where the figures in one of its sentences decide
    the claim.

    Such a judge does no sums. Where it set the page aside for another reason, that stands.
    """
    if finding.declined or finding.outcome not in _OPEN_TO_ARITHMETIC:
        return finding
    document = publication.document
    for sentence in (finding.quote,) if finding.stance else finding.nearest or ():
        decided = Figures(claim, Said(sentence, claim.language, document.title)).decision()
        stance: Stance = "supports" if decided and decided.supports else "contradicts"
        if decided and stance != finding.stance:
            return finding.but(stance=stance, quote=sentence, also=(), note="")
    return finding


def stance_of(
    engine: Engine, claim: str, text: str, budget: Budget, ranker: SentenceRanker | None = None
) -> Stance | None:
    """Judge one text against a claim, with the same excerpts, judge and safeguards as a check."""
    request, _ = _request(claim, claim, [Text("", text)], None, ranker or SentenceRanker())
    findings = engine.judge(request, budget)
    finding = _the_finding([finding for finding in findings if finding.number == 1])
    if not isinstance(finding, Finding):
        return None
    quotes = [find_quotation(text, quote) or "" for quote in (finding.quote, *finding.also)]
    language = detect(claim, "en") or "en"
    figures = Figures(
        Said(claim, language), Said(" ".join(quotes), detect(text, language) or language)
    )
    supports = finding.stance == "supports"
    is_belied = finding.stance != "qualifies" and figures.objection(supports=supports)
    return finding.stance if all(quotes) and not is_belied else None


def _request(
    claim: str,
    about: str,
    texts: Sequence[Text],
    spoken: str | None,
    ranker: SentenceRanker,
    checks: Sequence[int] = (),
) -> tuple[JudgeRequest, list[Ranked]]:
    language = spoken and spoken.partition("-")[0].lower()
    languages: list[str | None] = [None for _ in texts]
    # Telling the language loads a detector, which ranking by words alone has no use for.
    if ranker.by_meaning:
        languages = [detect(each.text, language) for each in texts]
        language = detect(claim, language) or next(filter(None, languages), None)
    ranking = ranker.rank(about, texts, english={language, *languages} <= {"en", None})
    # Each document's best sentence has a turn, since a second source counts.
    firsts = {each.document: each for each in reversed(ranking)}.values()
    best = dict.fromkeys((*ranking[:_BEST_SENTENCES], *firsts))
    documents = tuple(
        NumberedDocument(
            number=index + 1,
            publisher="",
            title=title,
            excerpts=excerpts_around(
                text,
                [r.sentence for r in ranking if r.document == index],
                is_a_check=index in checks,
            ),
            text=text,
            language=languages[index],
        )
        for index, (title, text) in enumerate(texts)
    )
    request = JudgeRequest(claim=claim, exhibits=documents, quote=claim, language=language)
    return request, [each for each in ranking if each in best]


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
    receipt = find_receipt(document, finding.quote, *finding.also)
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
        note=sentences(shorten(without_links(finding.note), _NOTE_CHARS), publication.caveat),
        receipt=receipt,
        work=publication.work,
        voice=publication.voice,
        fingerprint=fingerprint(document.text),
        fact_checker=publication.fact_checker,
        live_debate=finding.live_debate,
    )
