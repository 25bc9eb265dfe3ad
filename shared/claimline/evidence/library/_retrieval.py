"""How text is cut for searching, and how a claim is matched against the cuts."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from claimline.language import name_of
from claimline.language.sentences import sentence_spans
from claimline.language.stems import COMMON_WORDS, WORD, snowball_stem

# About 150 tokens: well inside what a small embedder reads, and enough to name the subject.
_CHUNK_CHARS = 600
_MAX_TERMS = 48
_DEPTH = 30
# What the best match by words is worth, as a cosine. More, and the few words that two languages
# share by chance outvote the page that means the same.
_WORDS_WEIGHT = 0.25
# Every query has a nearest chunk. Below this cosine it is on another subject.
_LEAST_SIMILARITY = 0.25
_LEAST_SHARE_OF_TITLE = 0.6

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})

Scored = tuple[int, float]
"""A chunk, and how well it matches."""


def chunks(text: str) -> Iterator[str]:
    """Cut a text into runs of whole sentences. Text without sentence ends is cut between words."""
    start = end = 0
    for first, last in sentence_spans(text):
        if last - start > _CHUNK_CHARS:
            yield from _pieces(text[start:end])
            start = first
        end = last
    yield from _pieces(text[start:end])


def _pieces(run: str) -> list[str]:
    if len(run) > 2 * _CHUNK_CHARS:
        return textwrap.wrap(run, _CHUNK_CHARS, break_on_hyphens=False)
    return [run] if run else []


def terms(text: str) -> list[str]:
    """Return the words worth searching for: only letters and numbers, so none is query syntax."""
    words = list(dict.fromkeys(WORD.findall(unicodedata.normalize("NFC", text).lower())))
    return ([word for word in words if word not in COMMON_WORDS] or words)[:_MAX_TERMS]


def stems(text: str, language: str | None) -> str:
    """Return a text's stems for the index.

    There are none for English, which the index stems itself, or where Snowball has no stemmer.
    """
    if language in (None, "en") or (algorithm := _algorithm(language)) is None:
        return ""
    words = WORD.findall(unicodedata.normalize("NFC", text).lower().translate(_LIGATURES))
    return " ".join(snowball_stem(word, algorithm) for word in words if word not in COMMON_WORDS)


@cache
def _algorithm(language: str) -> str | None:
    import snowballstemmer

    name = name_of(language).lower()
    return name if name in snowballstemmer.algorithms() else None


def title_likeness(wanted: str, title: str) -> float:
    """Score from 0 to 1 how alike two titles are.

    It is 0 unless most of the wanted title's words are there.
    """
    asked, found = (set(terms(_without_accents(text))) for text in (wanted, title))
    shared = len(asked & found)
    if not shared or shared < _LEAST_SHARE_OF_TITLE * len(asked):
        return 0.0
    return shared / len(asked | found)


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def best_of_each(ranked: Iterable[Scored], documents: Mapping[int, str]) -> dict[str, Scored]:
    """Return the leading documents, in order, each with its best chunk.

    Other chunks are passed over.
    """
    best: dict[str, Scored] = {}
    for chunk, score in ranked:
        if chunk in documents:
            best.setdefault(documents[chunk], (chunk, score))
            if len(best) == _DEPTH:
                break
    return best


def fused(by_words: dict[str, Scored], by_meaning: dict[str, Scored]) -> list[int]:
    """Merge the rankings by words and by meaning into one chunk a document, best first.

    BM25 has no scale, so it counts as a share of the best.
    """
    top = max((score for _, score in by_words.values()), default=0.0)
    scores = {document: cosine - _LEAST_SIMILARITY for document, (_, cosine) in by_meaning.items()}
    for document, (_, score) in by_words.items():
        scores[document] = scores.get(document, 0.0) + _WORDS_WEIGHT * score / top
    best = by_meaning | by_words
    return [best[document][0] for document in sorted(scores, key=lambda key: -scores[key])]


class Vectors:
    def __init__(self, by_chunk: Mapping[int, bytes]) -> None:
        import numpy as np

        self._chunks = list(by_chunk)
        self._numbers = np.frombuffer(b"".join(by_chunk.values()), dtype="<f4")

    def nearest(self, vector: bytes) -> Iterator[Scored]:
        import numpy as np

        query = np.frombuffer(vector, dtype="<f4")
        similarity = self._numbers.reshape(len(self._chunks), query.size) @ query
        close = np.flatnonzero(similarity >= _LEAST_SIMILARITY)
        rows = close[np.argsort(-similarity[close], kind="stable")]
        return ((self._chunks[row], float(similarity[row])) for row in rows)
