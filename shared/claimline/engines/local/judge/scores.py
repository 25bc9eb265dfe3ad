"""How likely a sentence is to decide a claim: the models' outputs, weighed by a calibration."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from claimline.engines.local.judge.cues import cue
from claimline.engines.local.judge.names import is_among
from claimline.engines.local.judge.sentences import Sentence, SourceSentence
from claimline.engines.local.judge.subject import Relation, relation
from claimline.engines.local.judge.vetoes import clashing, unmet
from claimline.engines.local.models.nli import Inference
from claimline.engines.local.quantities import reworded
from claimline.engines.local.terms import share
from claimline.evidence.ranking import with_title
from claimline.method.text import normalise

Side = Literal["supports", "contradicts"]

_CERTAIN = 0.9995
# Below this the model sees no conflict, and is not asked the other way round.
_SOME_CONFLICT = 0.5


class Models(NamedTuple):
    infer: Callable[[str, str], Inference]
    relevance: Callable[[str, str], float]
    similarity: Callable[[str, str], float]


def family_of(*languages: str) -> str:
    """Which models read a pair of texts."""
    return "english" if set(languages) == {"en"} else "multilingual"


@dataclass(eq=False)
class Comparison:
    """One claim against one sentence. The entailment model runs only when a score is asked for."""

    claim: Sentence
    source: SourceSentence
    models: Models

    @property
    def family(self) -> str:
        return family_of(self.claim.language, self.source.language)

    @cached_property
    def relation(self) -> Relation:
        return relation(self.claim, self.source)

    @cached_property
    def premise(self) -> str:
        """With the page's topic, unless that would itself say what the claim says."""
        topic = self.source.topic
        says_it = set(self.claim.terms) <= self.source.topic_terms
        return with_title("" if says_it else topic, self.source.text)

    @cached_property
    def relevance(self) -> float:
        return self.models.relevance(self.claim.text, self.premise)

    @cached_property
    def hypothesis(self) -> str:
        claim, source = self.claim, self.source
        return reworded(claim.text, source.text, claim.language, source.language)

    @cached_property
    def forward(self) -> Inference:
        # The multilingual model is unsure that a sentence entails itself.
        if normalise(self.hypothesis) == normalise(self.premise):
            return Inference(entailment=1, neutral=0, contradiction=0)
        return self.models.infer(self.premise, self.hypothesis)

    @cached_property
    def backward_conflict(self) -> float:
        """A real conflict holds whichever text is read first; a change of topic seldom does."""
        if self.forward.contradiction < _SOME_CONFLICT:
            return 0.0
        return self.models.infer(self.hypothesis, self.premise).contradiction

    def features(self, read: Sequence["Comparison"]) -> dict[str, float]:
        """`read` holds every sentence that was read for the claim, this one too."""
        claim, source = self.claim, self.source
        # Another page's disagreement is no reason to doubt this one: both are then shown.
        on_the_page = [each for each in read if each.source.document is source.document]
        others = [each.forward for each in on_the_page if each is not self]
        around = source.words + source.title_words
        translated = claim.language != source.language
        named = [is_among(name[-1:], around, translated=translated) for name in claim.names]
        denials = [bool(cue(s.language, "negation").search(s.text)) for s in (claim, source)]
        return {
            "constant": 1,
            "entailment": _log_odds(self.forward.entailment),
            "conflict": _log_odds(self.forward.contradiction),
            "conflict_backwards": _log_odds(self.backward_conflict),
            "relevance": self.relevance,
            "similarity": self.models.similarity(self.hypothesis, self.premise),
            "behind_the_best": max(each.relevance for each in on_the_page) - self.relevance,
            "another_entails": max((each.entailment for each in others), default=0),
            "another_conflicts": max((each.contradiction for each in others), default=0),
            "claim_length": math.log(1 + len(claim.terms)),
            "shared_words": share(claim.terms, source.terms_with_topic),
            "missing_names": 1 - sum(named) / len(named) if named else 0,
            "same_subject": self.relation == "same",
            "general_claim": not claim.subject or claim.may_be_general,
            "figures_agree": bool(claim.figures) and not unmet(claim, source),
            "figures_clash": bool(clashing(claim, source)),
            "one_denies": denials[0] != denials[1],
            "on_its_page": is_among(source.topic_name[-1:], claim.words, translated=translated),
        }


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _CERTAIN), _CERTAIN)
    return math.log(probability / (1 - probability))
