"""A document's text as sentences, worked out once for the judge's excerpts and for receipts."""

from functools import cached_property, lru_cache
from itertools import accumulate

from claimline.language.sentences import sentence_spans, unmended_sentence_spans
from claimline.language.stems import stems
from claimline.language.text import normalise


def squeezed(text: str) -> str:
    """Reduce a text to the form in which quotations are compared: no spaces, one kind of quotation
    mark.
    """
    return normalise(text).replace(" ", "").replace('"', "'")


class SplitText:
    def __init__(self, text: str, *, mended: bool = True) -> None:
        """Cut a text into sentences.

        `mended=False` gives the sentences of which the first release made its receipts.
        """
        self.text = text
        self.spans = list((sentence_spans if mended else unmended_sentence_spans)(text))

    def run(self, first: int, last: int) -> str:
        """Return the sentences from `first` to `last`, exactly as the document has them."""
        return self.text[self.spans[first][0] : self.spans[last][1]]

    @cached_property
    def stems(self) -> list[frozenset[str]]:
        return [stems(self.text[start:end]) for start, end in self.spans]

    @cached_property
    def searchable(self) -> tuple[str, list[int]]:
        """Return the squeezed text, and where in it each sentence ends."""
        sentences = [squeezed(self.text[start:end]) for start, end in self.spans]
        return "".join(sentences), list(accumulate(map(len, sentences)))


_LONGEST_KEPT = 100_000
_kept = lru_cache(maxsize=32)(SplitText)


def split(text: str) -> SplitText:
    """Cut a text into sentences, with a cache, since one page often serves many claims.

    Book-length texts are not kept, to bound memory.
    """
    return _kept(text) if len(text) <= _LONGEST_KEPT else SplitText(text)
