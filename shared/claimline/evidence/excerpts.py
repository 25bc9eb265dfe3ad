"""The parts of a document that the judge is shown."""

from collections.abc import Sequence
from itertools import groupby

from claimline.evidence.ranking import SentenceRanker, Text
from claimline.evidence.split_text import SplitText, split
from claimline.language.cues import cues
from claimline.language.packs import languages_with

MAX_CHARS = 2500
# A sentence comes with the one that names its subject and the two that may take it back.
_BEFORE, _AFTER = 1, 2
_CONCLUSION_CHARS = 700
_SENTENCES_TO_A_VERDICT = 150


def excerpts(text: str, about: str) -> tuple[str, ...]:
    """Pick the runs of whole sentences that share most words with `about`, in the
    document's order.
    """
    ranking = SentenceRanker().rank(about, [Text("", text)])
    return excerpts_around(text, [each.sentence for each in ranking])


def excerpts_around(
    text: str, ranking: Sequence[int], *, is_a_check: bool = False
) -> tuple[str, ...]:
    """Pick as many of the ranked sentences as fit, and return them as runs in the document's order.

    A fact-check's conclusion seldom has the claim's words, so room is kept for it first.
    """
    document = split(text)
    count = len(document.spans)
    is_whole = len(text) <= MAX_CHARS
    conclusion = set() if is_whole or not ranking else _conclusion(document, ranking[0], is_a_check)
    chosen = set(conclusion)
    room = MAX_CHARS - _length(document, chosen)
    for best in range(count) if is_whole else ranking:
        around = set(range(max(0, best - _BEFORE), min(count, best + _AFTER + 1))) - chosen
        if _length(document, around) > room:
            if chosen != conclusion:
                break
            around = {best} if _length(document, {best}) <= room else set()
        chosen |= around
        room -= _length(document, around)
    runs = groupby(enumerate(sorted(chosen)), key=lambda pair: pair[1] - pair[0])
    numbers = ([number for _, number in run] for _, run in runs)
    return tuple(document.run(run[0], run[-1]) for run in numbers)


def _conclusion(document: SplitText, best: int, is_a_check: bool) -> set[int]:
    """Find the sentences of a document's conclusion: its first verdict after the best sentence, or
    a fact-check's last lines.
    """
    count, packs = len(document.spans), [cues(each) for each in languages_with("cues")]
    places = range(best, min(count, best + _SENTENCES_TO_A_VERDICT))
    verdicts = (
        at for at in places if any(p.conclusion.search(document.run(at, at)) for p in packs)
    )
    if (verdict := next(verdicts, None)) is not None:
        wanted = [verdict, verdict + 1, verdict - 1, verdict + 2, verdict + 3]
    else:
        wanted = [count - 1, count - 2, count - 3] if is_a_check else []
    kept: set[int] = set()
    for place in (each for each in wanted if 0 <= each < count):
        if _length(document, {*kept, place}) > _CONCLUSION_CHARS:
            break
        kept.add(place)
    return kept


def _length(document: SplitText, sentences: set[int]) -> int:
    return sum(document.spans[number][1] - document.spans[number][0] for number in sentences)
