"""Whether a page says a thing in its own voice, and stands by it."""

from claimline.engines.local import wording
from claimline.engines.local.judge.cues import cue
from claimline.engines.local.judge.sentences import Sentence, SourceSentence
from claimline.engines.local.terms import share, terms
from claimline.method.constants import RECEIPT_MAX_CHARS
from claimline.method.text import normalise, sentence_spans
from claimline.ports.engine import SentenceInContext, Veto

# A verdict often comes a sentence or two after the thing that it rejects.
_SENTENCES_AFTER = 3


def why_not_asserted(source: SourceSentence, claim: Sentence) -> Veto | None:
    """The model reads a question, a supposition or a quoted myth as if the page had said it."""
    cues = _Cues(source.language, claim)
    text = normalise(source.as_written)
    previous = normalise(source.before[-1]) if source.before else ""
    if cues.has("instruction", text) or cues.has("instruction", previous):
        return "instruction"
    if cues.is_hearsay(text, previous) or (source.document.fact_checker and text.startswith('"')):
        return "hearsay"
    later = map(normalise, source.after[:_SENTENCES_AFTER])
    if any(cues.takes_back(each, text) for each in later):
        return "taken_back"
    is_attributed = cues.only_in("said", text) and not cues.has("authority", text)
    return "attributed" if is_attributed else None


def refutation(sentence: SentenceInContext, language: str) -> tuple[str, str] | None:
    """What the page quotes here and calls false outright, and the words that do so."""
    text, quote = normalise(sentence.text), sentence.text
    myth = wording.rebutted_thesis(text, language)
    labelled = cue(language, "labelled_a_myth").match(text)
    if labelled and not cue(language, "upheld").match(sentence.after):
        myth = text[labelled.end() :]
    start, end = next(sentence_spans(sentence.after), (0, 0))
    if myth is None and cue(language, "bare_denial").match(normalise(sentence.after[start:end])):
        quoted = cue(language, "quotes_a_claim").search(text)
        myth = text[quoted.end() :] if quoted else wording.hearsay(text, language)
        quote += sentence.after[:end]
    if not myth or "?" in text or len(quote) > RECEIPT_MAX_CHARS:
        return None
    return wording.as_sentence(myth), quote


class _Cues:
    def __init__(self, language: str, claim: Sentence) -> None:
        self._language, self._claim = language, claim

    def has(self, name: str, text: str) -> bool:
        return bool(cue(self._language, name).search(text))

    def only_in(self, name: str, text: str) -> bool:
        """A claim about what somebody said is rightly matched by a page that reports it."""
        return self.has(name, text) and not cue(self._claim.language, name).search(self._claim.text)

    def is_hearsay(self, text: str, previous: str) -> bool:
        if text.rstrip("\"') ").endswith("?") or self.has("labelled_false", text):
            return True
        if self.only_in("supposed", text) or self.only_in("hearsay", text):
            return True
        introduces = previous.rstrip("\"' ").endswith(":")
        return self.has("labelled_as_a_claim", previous) or (
            introduces and (self.has("hearsay", previous) or self.has("said", previous))
        )

    def takes_back(self, later: str, text: str) -> bool:
        if self.has("disowned", later):
            return True
        if not self.only_in("rejected", later):
            return False
        if self.has("taken_back", later):
            return True
        # After a denial, talk of a myth is about what was denied.
        if self.has("negation", text):
            return self.has("bare_denial", later) and not self.has("hearsay", later)
        if self.has("names_its_target", later):
            return share(terms(text, self._language), set(terms(later, self._language))) >= 0.5
        return True
