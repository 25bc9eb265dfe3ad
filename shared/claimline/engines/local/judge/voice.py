"""Whether a page says a thing in its own voice, and stands by it."""

from claimline.engines.local.judge.cues import cue
from claimline.engines.local.judge.pages import Page
from claimline.language.terms import share, terms
from claimline.language.text import normalise
from claimline.ports.engine import Veto

# A verdict often comes a sentence or two after the thing that it rejects.
_SENTENCES_AFTER = 3


def why_not_asserted(page: Page, place: int) -> Veto | None:
    """Say why a sentence is not the page's own word. The model often takes it to be."""
    cues = _Cues(page)
    text = normalise(page.sentence(place))
    previous = normalise(page.sentence(place - 1)) if place else ""
    if cues.has("instruction", text) or cues.has("instruction", previous):
        return "instruction"
    if cues.is_hearsay(text, previous) or (page.fact_checker and text.startswith('"')):
        return "hearsay"
    later = range(place + 1, min(place + 1 + _SENTENCES_AFTER, len(page.text.spans)))
    if any(cues.takes_back(normalise(page.sentence(each)), text) for each in later):
        return "taken_back"
    is_attributed = cues.only_in("said", text) and not cues.has("authority", text)
    return "attributed" if is_attributed else None


class _Cues:
    def __init__(self, page: Page) -> None:
        self._language, self._claim = page.language, page.claim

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
