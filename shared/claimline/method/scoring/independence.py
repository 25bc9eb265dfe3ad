"""One work at two addresses, a syndicated copy, and two pages of one publisher each count once."""

import heapq
import zlib
from collections.abc import Iterable

from claimline.language.text import words
from claimline.method.report.source import Source

_PHRASE_WORDS = 6
_SKETCH_SIZE = 48
_DIGITS = 6
_HASHES = 16**_DIGITS
_COPY_SHARE = 0.6
_COPY_MIN_PHRASES = 6
# Two writers do not arrive at a sentence this long by chance.
_COPIED_SENTENCE_WORDS = 15


def fingerprint(text: str) -> str:
    """Sketch a text as the smallest hashes of its phrases, a fair sample that two copies share."""
    tokens = words(text)
    starts = range(max(1, len(tokens) - _PHRASE_WORDS + 1))
    phrases = (" ".join(tokens[start : start + _PHRASE_WORDS]) for start in starts)
    hashes = {zlib.crc32(phrase.encode(errors="replace")) % _HASHES for phrase in phrases}
    return "".join(f"{value:0{_DIGITS}x}" for value in heapq.nsmallest(_SKETCH_SIZE, hashes))


def is_copy(one: str, other: str) -> bool:
    """Return whether most of the shorter text is in the longer, going by their fingerprints."""
    if not one or not other or one == other:
        return bool(one and other)
    sketches = [
        {text[i : i + _DIGITS] for i in range(0, len(text), _DIGITS)} for text in (one, other)
    ]
    # A full sketch says nothing about hashes above its largest, so compare below that only.
    known = min((max(s) for s in sketches if len(s) == _SKETCH_SIZE), default="f" * _DIGITS)
    first, second = ({value for value in sketch if value <= known} for sketch in sketches)
    shared = len(first & second)
    return shared >= _COPY_MIN_PHRASES and shared >= _COPY_SHARE * min(len(first), len(second))


def count_as_one(one: Source, other: Source) -> bool:
    if (one.work or one.url) == (other.work or other.url):
        return True
    if (one.voice or one.publisher) == (other.voice or other.publisher):
        return True
    return is_copy(one.fingerprint, other.fingerprint) or _share_a_sentence(one, other)


def independent(sources: Iterable[Source]) -> list[Source]:
    """Keep the first of each set of sources that count as one."""
    seen: list[Source] = []
    kept: list[Source] = []
    for source in sources:
        # Dropped ones are compared too: a copy of a publisher's second page is still its voice.
        if not any(count_as_one(source, earlier) for earlier in seen):
            kept.append(source)
        seen.append(source)
    return kept


def _share_a_sentence(one: Source, other: Source) -> bool:
    if one.receipt is None or other.receipt is None or (_is_paper(one) and _is_paper(other)):
        return False
    quoted = words(one.receipt.quote)
    return len(quoted) >= _COPIED_SENTENCE_WORDS and quoted == words(other.receipt.quote)


def _is_paper(source: Source) -> bool:
    return bool(source.work) and source.voice == source.work
