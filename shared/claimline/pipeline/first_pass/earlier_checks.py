"""Matching everything that was said, claim or not, against fact-checks published before."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from claimline.figures.differences import differs
from claimline.language.sentences import sentence_spans, sentences
from claimline.language.stems import keywords
from claimline.method.claims.anchor import Word
from claimline.method.report.earlier_checks import EarlierCheck, first_few
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.speakers import turns
from claimline.method.report.transcript import Transcript
from claimline.pipeline.first_pass.same_claim_checked import (
    SameClaimJudge,
    confirmed,
    shares_more_than_names,
)
from claimline.ports.archive import Archive, Match
from claimline.ports.evidence import Candidate, SourcePolicy

# "Secretary Clinton?" is near every check that names her, and repeats none.
_LEAST_WORDS = 4
# Past this it is no sentence, but captions without punctuation.
_MOST_WORDS = 80
_WINDOW_WORDS = 24
# Passages' times are rounded to this.
_HUNDREDTH = 0.01
# Of the shorter claim's words. A search answers any query, however little it has.
_LEAST_SHARE_OF_WORDS = 0.5


def with_earlier_checks(
    outline: Report,
    archive: Archive | None,
    *,
    own_documents: bool,
    judge: SameClaimJudge | None = None,
) -> Report:
    """Attach to each passage the archive's fact-checks that match it.

    Where a claim and a check share only names, `judge` decides. Without one, it is left out.
    """
    language = outline.video.language
    if archive is None or (caveat := archive.caveat(language)) is None:
        return outline
    said = _said_in_each(outline)
    texts = list(dict.fromkeys(text for each in said for text in each))
    matches = archive.matches(texts, language, own_documents=own_documents)
    claims = {passage.claim for passage in outline.passages if passage.checkable}
    found = {
        text: confirmed(text, near, language, judge if text in claims else None)
        for text, near in zip(texts, matches, strict=True)
    }
    passages = (
        passage.but(checked_before=_best(((t, m) for t in each for m in found[t]), language))
        for passage, each in zip(outline.passages, said, strict=True)
    )
    return outline.but(passages=tuple(passages), notes=(*outline.notes, caveat))


def with_checks_found(
    passage: Passage, candidates: Iterable[Candidate], policy: SourcePolicy, language: str | None
) -> Passage:
    """Add to a passage the fact-checks that the search for its claim turned up, after the
    archive's.
    """
    claim, found = passage.claim or "", []
    for candidate in candidates:
        check, publisher = candidate.review, policy.admission(candidate.url).publisher
        if check is None or publisher is None:
            continue
        ours, theirs = keywords(claim), keywords(check.claim)
        share = len(ours & theirs) / max(min(len(ours), len(theirs)), 2)
        if share >= _LEAST_SHARE_OF_WORDS and shares_more_than_names(claim, check, language):
            found.append((claim, Match(share, check.but(publisher=publisher.name))))
    return passage.but(checked_before=first_few((*passage.checked_before, *_best(found, language))))


def _best(found: Iterable[tuple[str, Match]], language: str | None) -> tuple[EarlierCheck, ...]:
    """Keep the best few matches, each marked with how it differs from the sentence that
    it matched.
    """
    return first_few(
        match.check.but(differs=differs(said, match.check.claim, language))
        for said, match in sorted(found, key=lambda pair: -pair[1].likeness)
    )


def _said_in_each(outline: Report) -> list[list[str]]:
    """List the sentences said in each passage.

    The transcript comes first, since a model quotes only the start of a passage with no claim.
    """
    passages, starts = outline.passages, [passage.start for passage in outline.passages]
    said: list[list[str]] = [[] for _ in passages]
    for run in _sentences(Transcript(segments=outline.observed.segments), starts):
        opening, closing = (_passage_at(starts, run[at]) for at in (0, -1))
        for number in range(bisect_left(starts, starts[opening]), closing + 1):
            said[number].append(" ".join(word.text for word in run))
    for passage, texts in zip(passages, said, strict=True):
        texts += [] if texts else sentences(passage.quote)
        # A rebuttal's words are the thesis, and only its claim is what the speaker holds.
        texts[:] = [*([] if passage.rebuttal else texts), *filter(None, [passage.claim])]
    return [[text for text in texts if len(text.split()) >= _LEAST_WORDS] for texts in said]


def _passage_at(starts: Sequence[float], word: Word) -> int:
    return max(bisect_right(starts, word.start + _HUNDREDTH) - 1, 0)


def _sentences(transcript: Transcript, starts: Sequence[float]) -> Iterator[list[Word]]:
    for _, turn in turns(transcript) if starts else ():
        offsets = list(accumulate((len(word.text) + 1 for word in turn), initial=0))
        for span in sentence_spans(" ".join(word.text for word in turn)):
            first, last = (bisect_left(offsets, at) for at in span)
            if last - first > _MOST_WORDS:
                yield from _windows(turn[first:last], starts)
            elif last > first:
                yield turn[first:last]


def _windows(run: list[Word], starts: Sequence[float]) -> Iterator[list[Word]]:
    """Yield overlapping runs of words, each inside one passage."""
    for _, inside in groupby(run, key=lambda word: _passage_at(starts, word)):
        words, step = list(inside), _WINDOW_WORDS // 2
        for at in range(0, max(len(words) - step, 1), step):
            yield words[at : at + _WINDOW_WORDS]
