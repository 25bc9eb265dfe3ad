"""The second pass over tables: find series, do the sums on each, and let an engine choose."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from claimline.evidence.statistics.matching import Claim, Match, match
from claimline.evidence.statistics.naming import measure_of
from claimline.evidence.statistics.receipts import figures_of, receipt_of, steps_to_show
from claimline.figures.series.deciding import Decision, decide
from claimline.figures.series.question import Question
from claimline.figures.series.wording import worded
from claimline.language.places import WORLD
from claimline.method.constants import MAX_COUNTING_TIER, MAX_NEAREST
from claimline.method.ids import source_id
from claimline.method.report.cells import TableFigures
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.report.source import Nearest, Receipt, Rejection, Search, Source
from claimline.method.text import shorten
from claimline.pipeline.second_pass.judging import TITLE_CHARS, Judged
from claimline.pipeline.second_pass.leads import ask, search_budget
from claimline.pipeline.second_pass.parallel import side_by_side
from claimline.pipeline.second_pass.reading import Publication, Reading
from claimline.ports.budget import Budget
from claimline.ports.engine import SeriesOption
from claimline.ports.evidence import NotASource, Query, SearchProvider, Table

_MOST_OPTIONS = 6
# A small judge reads each option on its own, at a cost.
_MOST_FOR_A_SMALL_JUDGE = 3
# It lets "emissions from gas" pass for emissions, so the claim must have the rest of the name.
_MOST_WORDS_REPHRASED = 1
_PERIODS_NAMED = 4
# Two publishers do not arrive at values this alike but by printing one producer's series.
_A_COPY = 1e-3


class Worked(NamedTuple):
    table: Table
    publication: Publication
    match: Match
    decision: Decision | None

    @property
    def may_decide(self) -> bool:
        """Return whether an engine may choose it. A number that was not understood rules it out."""
        found, decision = self.match, self.decision
        if (
            decision is None
            or found.differs
            or any(word[0].isdigit() for word in found.unexplained)
        ):
            return False
        return not (found.is_partial and decision.outcome == "supports")


@dataclass
class Tables:
    """What the tables make of one claim, before any is chosen."""

    worked: list[Worked] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)

    @property
    def _open(self) -> list[Worked]:
        found = [each for each in self.worked if each.may_decide]
        return sorted(found, key=lambda each: each.match.doubts)[:_MOST_OPTIONS]

    def options(self, *, small_judge: bool) -> tuple[SeriesOption, ...]:
        """Return those to choose from. A small judge is asked only where the words leave doubt."""
        found = self._open
        if small_judge:
            is_settled = any(each.match.fits for each in found)
            found = [] if is_settled else found[:_MOST_FOR_A_SMALL_JUDGE]
        return tuple(
            _option(number, each)
            for number, each in enumerate(found, start=1)
            if not small_judge or len(each.match.missing) <= _MOST_WORDS_REPHRASED
        )

    def added_to(
        self, judged: Judged, passage: Passage, video: Video | None, *, small_judge: bool
    ) -> Judged:
        """Return what was judged, with the chosen series as sources and the others as nearest.

        Where no engine made a choice, a series is chosen if its name is the claim's own words.
        """
        picked = judged.chosen
        chosen = [
            w
            for n, w in enumerate(self._open, 1)
            if (w.match.fits if picked is None else n in picked)
        ]
        counting = [each for each in chosen if each.publication.tier <= MAX_COUNTING_TIER] or chosen
        outcome = _outcome({each.decision.outcome for each in counting if each.decision})
        deciding = _without_copies(
            [w for w in chosen if w.decision and w.decision.outcome == outcome != "close"]
        )
        texts, sources, rejected = dict(judged.texts), [], list(judged.rejected)
        for each in deciding:
            name = source_id(
                video.id if video else "",
                passage.claim or "",
                each.publication.work,
                passage.context,
            )
            sources.append(
                _source(each, texts).but(id=name, small_judge=small_judge or picked is None)
            )
        if outcome == "close":
            rejected += [_close_call(each) for each in counting[:1]]
        rest = [each for each in self.worked if not any(each is used for used in deciding)]
        first = [each for each in rest if each.match.fits or any(each is used for used in chosen)]
        later = [each for each in rest if not any(each is used for used in first)]
        nearest = (*_nearest(first, texts), *judged.nearest, *_nearest(later, texts))
        if any(source.tier <= MAX_COUNTING_TIER for source in (*sources, *judged.sources)):
            nearest = ()
        # A document's table speaks for it, in place of its sentences.
        others = [s for s in judged.sources if all(s.work != source.work for source in sources)]
        return judged._replace(
            sources=[*sources, *others], rejected=rejected, nearest=nearest, texts=texts
        )


def look_up(
    claim: Claim,
    providers: Sequence[SearchProvider],
    reading: Reading,
    video: Video | None,
    speaker: str | None,
    budget: Budget,
) -> Tables:
    query = Query(
        text=claim.text,
        language=claim.language,
        tables=True,
        context=claim.context,
        as_of=claim.as_of,
    )
    step, found = search_budget(budget), Tables()
    for search, leads in side_by_side(lambda provider: ask(provider, query, step), providers):
        # The library's search is in the trail already.
        found.searches += [search] if search.scope != "library" else []
        for lead, table in ((lead, lead.candidate.table) for lead in leads):
            if table is None:
                continue
            try:
                publication = reading.table(table, video, speaker)
            except NotASource as error:
                found.rejected.append(
                    lead.rejected(Rejection(reason=error.reason, detail=str(error)))
                )
                continue
            fit = match(claim, table.series)
            found.worked.append(Worked(table, publication, fit, decide(fit.question, table.series)))
    found.rejected = list(dict.fromkeys(found.rejected))
    return found


def _outcome(outcomes: Collection[str]) -> str | None:
    """Return what the series say together. One that agrees outweighs a near miss in another."""
    if "supports" in outcomes:
        return "close" if "contradicts" in outcomes else "supports"
    return "close" if "close" in outcomes else next(iter(outcomes), None)


def _without_copies(chosen: Sequence[Worked]) -> list[Worked]:
    kept: list[Worked] = []
    for each in sorted(chosen, key=lambda worked: worked.publication.tier):
        if not any(_is_a_copy(each, earlier) for earlier in kept):
            kept.append(each)
    return kept


def _is_a_copy(one: Worked, other: Worked) -> bool:
    ours, theirs = (
        [c.value for s in (w.decision.steps if w.decision else ()) for c in s.cells[:2]]
        for w in (one, other)
    )
    alike = len(ours) == len(theirs) and all(
        math.isclose(a, b, rel_tol=_A_COPY) for a, b in zip(ours, theirs, strict=True)
    )
    return alike or one.publication.work == other.publication.work


def _option(number: int, worked: Worked) -> SeriesOption:
    series, question = worked.table.series, worked.match.question
    steps = worked.decision.steps if worked.decision else ()
    periods = sorted({cell.period for step in steps for cell in step.cells})
    if len(periods) > _PERIODS_NAMED:
        periods = [periods[0], periods[-1]]
    return SeriesOption(
        number=number,
        publisher=worked.publication.publisher,
        title=shorten(series.title, TITLE_CHARS),
        unit=shorten(series.unit, TITLE_CHARS),
        description=series.description,
        places=tuple(shorten(place, TITLE_CHARS) for place in question.places if place),
        periods=tuple(period.label for period in periods if period.months),
        sums=tuple(dict.fromkeys(step.operation for step in steps)),
        statement=worked.match.statement,
        reading=worded(question, measure_of(series)),
    )


def _figures(worked: Worked) -> TableFigures | None:
    series, question = worked.table.series, worked.match.question
    if worked.decision:
        return figures_of(series, worked.decision.steps, question)
    steps = steps_to_show(series, question if question.places else _somewhere(worked))
    return figures_of(series, steps, question) if steps else None


def _somewhere(worked: Worked) -> Question:
    """Return the question with the series' widest place, since it has none that the claim names."""
    series = worked.table.series
    only = next(iter(series.values)) if len(series.values) == 1 else series.whole
    place = series.codes.get(WORLD, only)
    return replace(worked.match.question, places=() if place is None else (place,))


def _receipt(worked: Worked, figures: TableFigures, texts: dict[str, str]) -> Receipt:
    receipt, text = receipt_of(worked.table.document, figures)
    texts[receipt.sha256] = text
    return receipt


def _source(worked: Worked, texts: dict[str, str]) -> Source:
    publication, figures = worked.publication, _figures(worked)
    assert figures and worked.decision and worked.decision.outcome != "close"
    return Source(
        id="",
        state="verified",
        stance=worked.decision.outcome,
        url=publication.document.url,
        title=shorten(figures.series, TITLE_CHARS),
        publisher=publication.publisher,
        tier=publication.tier,
        date=publication.document.date,
        note=figures.working,
        receipt=_receipt(worked, figures, texts),
        figures=figures,
        work=publication.work,
        voice=publication.voice,
    )


def _nearest(worked: Sequence[Worked], texts: dict[str, str]) -> list[Nearest]:
    found: dict[tuple[str, float], Nearest] = {}
    for each in worked:
        if len(found) < MAX_NEAREST and (figures := _figures(each)):
            publication = each.publication
            shown = Nearest(
                **dict(_receipt(each, figures, texts)),
                url=publication.document.url,
                title=shorten(figures.series, TITLE_CHARS),
                publisher=publication.publisher,
                tier=publication.tier,
                date=publication.document.date,
                figures=figures,
            )
            found.setdefault((shown.url, figures.cells[0].value), shown)
    return list(found.values())


def _close_call(worked: Worked) -> Rejection:
    figures, title = _figures(worked), shorten(worked.table.series.title, TITLE_CHARS)
    detail = figures.working if figures else ""
    return Rejection(
        url=worked.publication.document.url, title=title, reason="close_call", detail=detail
    )
