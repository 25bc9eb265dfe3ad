"""Whether a page says a thing in its own voice, and stands by it."""

import re
from typing import NamedTuple

from claimline.engines.local.claims import wording
from claimline.engines.local.claims.sentences import names_in
from claimline.engines.local.judge.cues import cue
from claimline.engines.local.judge.pages import Page, Sentences
from claimline.engines.local.judge.subject import Fit
from claimline.language.cues import cues
from claimline.language.terms import share, terms
from claimline.language.text import normalise
from claimline.ports.engine import Veto

# A verdict often comes a sentence or two after the thing that it rejects.
_SENTENCES_AFTER = 3
_VERDICT_WORDS = 20
_THE_SAME_TOPIC = 0.4
# How far before a name its title may stand.
_TITLE_CHARS = 30
_QUOTED = re.compile('["“«][^"”»]*["”»]?')
# A quotation may open, or close, in another sentence. An inch mark does neither.
_SPOKEN = re.compile(r'(?:[“«]|(?<![^\s(:—])")[^"“”»]*["”»]?|^[^"“«”»]*[.,!?]["”]')
_LONGEST_QUOTATION = 1000
# Fewer words in lower case than this, between quotation marks, are a title or a term.
_A_CLAUSE = 5


def why_not_asserted(page: Page, place: int) -> Veto | None:
    """Return why a sentence would mislead if quoted alone, or None if it would not.

    It may be an instruction, hearsay, or taken back later. Out of its context, a quoted myth or a
    retracted finding reads as the publisher's own word.
    """
    voice = _Voice(page)
    text = normalise(page.sentence(place))
    previous = normalise(page.sentence(place - 1)) if place else ""
    if voice.has("instruction", text) or voice.has("instruction", previous):
        return "instruction"
    if voice.is_hearsay(text, previous) or (page.fact_checker and text.startswith('"')):
        return "hearsay"
    for later in range(place + 1, min(place + 1 + _SENTENCES_AFTER, len(page.text.spans))):
        if voice.takes_back(normalise(page.sentence(later)), text, is_next=later == place + 1):
            return "taken_back"
    return None


def is_attributed(fit: Fit, place: int) -> bool:
    """Return whether a sentence is only someone's statement: reported, quoted or part of a speech.

    An authority's statement stands, as does a witness's on the page that the context chose, and
    what the subject's own page chose to quote.
    """
    page = fit.page
    voice, text = _Voice(page), normalise(page.sentence(place))
    may_be_a_witness = fit.follows_the_context and not page.fact_checker
    if voice.only_in("said", text):
        is_a_witness = may_be_a_witness and not _quotes_a_party(page, place)
        return not (is_a_witness or voice.has("authority", text))
    if may_be_a_witness or voice.claim_has("said") or _QUOTED.search(page.claim.text):
        return False
    is_quoted = (page.fact_checker or not fit.is_its_page) and _is_mostly_quoted(page, place)
    return is_quoted or voice.has("a_speech", page.headline)


def debunks(page: Page) -> bool:
    """Return whether a fact-checker's page calls something false, in its title or near the claim.

    Such a page repeats the claim in many forms, and the model takes any of them for agreement.
    """
    voice, claim = _Voice(page), page.claim
    if not page.fact_checker or cues(claim.language).negation.search(claim.text):
        return False
    texts = (page.headline, *map(page.sentence, page.best))
    return any(voice.only_in("rejected", normalise(text)) for text in texts)


def _is_mostly_quoted(page: Page, place: int) -> bool:
    """Return whether most of a sentence lies between quotation marks."""
    start, end = page.text.spans[place]
    first = max(page.body.rfind("\n", 0, start) + 1, start - _LONGEST_QUOTATION)
    paragraph = page.body[first : end + _LONGEST_QUOTATION].partition("\n")[0]
    spans = (found.span() for found in _SPOKEN.finditer(paragraph))
    quoted = " ".join(page.body[max(start, first + a) : min(end, first + b)] for a, b in spans)
    spoken = sum(word.islower() for word in quoted.split())
    return spoken >= _A_CLAUSE and spoken > len(page.sentence(place).split()) - len(quoted.split())


def _quotes_a_party(page: Page, place: int) -> bool:
    """Return whether a sentence quotes someone who may have a stake: one with an office, or with no
    name.
    """
    party = cue(page.language, "interested_party")
    sentence = _QUOTED.sub("", page.sentence(place))
    names = {name.split()[-1] for name in names_in(sentence, page.language)}
    mentions = (found for name in names for found in re.finditer(re.escape(name), page.body))
    nearby = (page.body[max(0, each.start() - _TITLE_CHARS) : each.start()] for each in mentions)
    return not names or any(party.search(text) for text in (sentence, *nearby))


class Refuted(NamedTuple):
    thesis: str
    sentences: Sentences


def refuted(page: Page, place: int) -> Refuted | None:
    """Find a thesis that the page quotes at this sentence and calls false, with the sentences that
    do so.
    """
    language, text = page.language, normalise(page.sentence(place))
    after = normalise(page.sentence(place + 1)) if place + 1 < len(page.text.spans) else ""
    if "?" in text:
        return None
    labelled = cue(language, "labelled_a_myth").match(text)
    if labelled and not cue(language, "upheld").match(after):
        return Refuted(wording.as_sentence(text[labelled.end() :]), (place,))
    if thesis := wording.rebutted_thesis(text, language):
        return Refuted(wording.as_sentence(thesis), (place,))
    if not cue(language, "bare_denial").match(after):
        return None
    quoted = cue(language, "quotes_a_claim").search(text)
    thesis = text[quoted.end() :] if quoted else wording.hearsay(text, language)
    return Refuted(wording.as_sentence(thesis), (place, place + 1)) if thesis else None


class _Voice:
    def __init__(self, page: Page) -> None:
        self._language, self._claim = page.language, page.claim

    def has(self, name: str, text: str) -> bool:
        return bool(cue(self._language, name).search(text))

    def only_in(self, name: str, text: str) -> bool:
        """Return whether the named pattern is in a page's text and not in the claim.

        A claim about what somebody said is rightly matched by a page that reports it.
        """
        return self.has(name, text) and not self.claim_has(name)

    def claim_has(self, name: str) -> bool:
        return bool(cue(self._claim.language, name).search(self._claim.text))

    def is_hearsay(self, text: str, previous: str) -> bool:
        if text.rstrip("\"') ").endswith("?") or self.has("labelled_false", text):
            return True
        if self.only_in("supposed", text) or self.only_in("hearsay", text):
            return True
        introduces = previous.rstrip("\"' ").endswith(":")
        return self.has("labelled_as_a_claim", previous) or (
            introduces and (self.has("hearsay", previous) or self.has("said", previous))
        )

    def takes_back(self, later: str, text: str, *, is_next: bool) -> bool:
        if self.has("disowned", later):
            return True
        if not self.only_in("rejected", later):
            return False
        # A verdict is short and comes at once. Any other sentence names the thing that it rejects.
        is_a_verdict = is_next and len(later.split()) <= _VERDICT_WORDS
        if is_a_verdict and self.has("taken_back", later):
            return True
        # After a denial, talk of a myth is about what was denied.
        if cues(self._language).negation.search(text):
            return self.has("bare_denial", later) and not self.has("hearsay", later)
        if self.has("bare_denial", later):
            return True
        if is_a_verdict and not self.has("names_its_target", later):
            return True
        said = set(terms(later, self._language))
        return share(terms(text, self._language), said) >= _THE_SAME_TOPIC
