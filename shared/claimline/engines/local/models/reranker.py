"""How much a sentence bears on a claim, by a model that reads the two together."""

from functools import cache, lru_cache
from pathlib import Path

from claimline.engines.local.models.pretrained import RERANKERS, BertModel


class CrossEncoder:
    def __init__(self, model: BertModel) -> None:
        # The judge asks again about most of the sentences that were ranked for it.
        self._run = lru_cache(maxsize=2048)(model.run)

    def relevance(self, claim: str, sentence: str) -> float:
        return float(self._run(claim, sentence)[0])


@cache
def reranker(model_dir: Path, name: str) -> CrossEncoder:
    return CrossEncoder(BertModel(RERANKERS[name], model_dir))
