"""The parts of a document that the judge is shown."""

from collections.abc import Sequence
from itertools import groupby

from claimline.evidence.ranking import SentenceRanker, Text
from claimline.evidence.split_text import SplitText, split

MAX_CHARS = 2500
# A sentence comes with the one that names its subject and the two that may take it back.
_BEFORE, _AFTER = 1, 2


def excerpts(text: str, about: str) -> tuple[str, ...]:
    """Runs of whole sentences that share most words with `about`, in the document's order."""
    ranking = SentenceRanker().rank(about, [Text("", text)])
    return excerpts_around(text, [each.sentence for each in ranking])


def excerpts_around(text: str, ranking: Sequence[int]) -> tuple[str, ...]:
    """As many of these sentences as fit, best first, put in the document's order."""
    document = split(text)
    count = len(document.spans)
    chosen: set[int] = set()
    room = MAX_CHARS
    for best in range(count) if len(text) <= MAX_CHARS else ranking:
        around = set(range(max(0, best - _BEFORE), min(count, best + _AFTER + 1))) - chosen
        if _length(document, around) > room:
            if chosen:
                break
            around = {best} if _length(document, {best}) <= room else set()
        chosen |= around
        room -= _length(document, around)
    runs = groupby(enumerate(sorted(chosen)), key=lambda pair: pair[1] - pair[0])
    numbers = ([number for _, number in run] for _, run in runs)
    return tuple(document.run(run[0], run[-1]) for run in numbers)


def _length(document: SplitText, sentences: set[int]) -> int:
    return sum(document.spans[number][1] - document.spans[number][0] for number in sentences)
