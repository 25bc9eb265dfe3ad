"""The plainest baseline: our own ranker and judge model in a row, with no rules."""

from collections.abc import Sequence

from claimline.engines.local.models.nli import EntailmentModel
from claimline.evidence.ranking import SentenceRanker, Text, with_title
from claimline.evidence.split_text import split

SURE_IN_A_SCRIPT, SURE_ELSEWHERE = 0.9, 0.98
_SENTENCES = 5


class Chain:
    def __init__(self, ranker: SentenceRanker, model: EntailmentModel, english: bool = True):
        self._ranker, self._model, self._english = ranker, model, english

    def page_for(self, heading: str, sentence: str, pages: Sequence[Text]) -> Text:
        """Return the page that has the best sentence for a line under its heading."""
        ranked = self._ranker.rank(with_title(heading, sentence), pages, english=self._english)
        return pages[ranked[0].document]

    def stance(self, claim: str, page: Text, sure: float = SURE_ELSEWHERE) -> str:
        """Return the side that the page's five best sentences take, read together once."""
        best = self._ranker.rank(claim, [page], english=self._english)[:_SENTENCES]
        places, text = sorted(each.sentence for each in best), split(page.text)
        passage = " ".join(text.run(place, place) for place in places)
        found = self._model.infer(with_title(page.title, passage), claim)
        if max(found.entailment, found.contradiction) < sure:
            return "neutral"
        return "supports" if found.entailment >= sure else "contradicts"
