"""Which language a text is in, and what that language is called."""

import re
import threading
from collections import Counter
from functools import cache
from typing import Any

from claimline.language.packs import languages_with
from claimline.language.terms import stop_words
from claimline.language.text import words

# Loading the detector takes longer than many a check, so text that is plainly English is told
# by words that are common in it and in no other language written in its letters.
_ONLY_ENGLISH = frozenset(
    "the and that this with you they are were have had it it's from what which not there their "
    "would been she his about than when because we're i'm don't that's our your does did".split()
)
_PLAINLY_ENGLISH = 0.12
# "Attila conquered Constantinople" scores as Italian.
_FEWEST_WORDS = 3
_SAMPLE_CHARS = 6000
# The scores are logarithms. Some rare language always fits a few words by chance, so those in
# which most video is made start ahead, and the one expected further still.
_HEAD_START = dict.fromkeys(
    "ar bn ca cs da el fa fi he hi hu id it ja ko nl no pl pt ro ru sv sw ta th tr uk ur vi zh "
    "de es".split(),
    8.0,
) | {"en": 15.0, "fr": 13.0}
_EXPECTED_HEAD_START = 17.0
_FOR_A_SMALL_WORD = 4.0
_CLEAR_LEAD = 2.0
_FAR_BEHIND = 20
_loading = threading.Lock()


def detect(text: str, expected: str | None = None) -> str | None:
    """Return the ISO 639-1 code of the text's language, or `expected` if the text is too slight to
    tell.
    """
    sample = _sample(text)
    found = words(" ".join(sample))
    if not found or (len(found) < _FEWEST_WORDS and text.isascii()):
        return expected
    if sum(word in _ONLY_ENGLISH for word in found) >= max(2, _PLAINLY_ENGLISH * len(found)):
        return "en"
    with _loading:
        ranked = _detector().rank(" ".join(sample).lower()[: 2 * _SAMPLE_CHARS])
    ahead = _HEAD_START | {expected: _EXPECTED_HEAD_START}
    # Longer codes are dialects and "no language", which nothing downstream knows.
    scores = Counter({code: score + ahead.get(code, 0) for code, score in ranked if len(code) == 2})
    own = _small_words_in(found)
    scores.update({code: _FOR_A_SMALL_WORD * count for code, count in own.items()})
    if expected != "fr" and not own["fr"] and "".join(found).isascii():
        # The detector reads letters, and "metres" or "centre" is French to it.
        scores["fr"] -= _FAR_BEHIND
    (code, best), (_, second) = scores.most_common(2)
    # A tie between Chinese and Japanese is no reason to take the text for English.
    unexpected = best - scores.get(expected or "en", best) >= _FAR_BEHIND
    return str(code) if unexpected or best - second >= _CLEAR_LEAD else expected


def likeliest_pack(text: str) -> str:
    """Return the language whose pack fits the text best, or else English. Loads no detector."""
    own = _small_words_in(words(text.replace("'", " ").replace("’", " ")))
    return max(own, key=lambda code: (own[code], code == "en"))


def is_a_language(code: str) -> bool:
    if code in _HEAD_START:
        return True
    from babel import Locale

    return code in Locale("en").languages


def name_of(code: str) -> str:
    """Return a language's English name: `French` for `fr` or `fr-CA`."""
    from babel import Locale

    name = Locale("en").languages.get(re.split("[-_]", code.lower())[0])
    return str(name or f'the language with the code "{code}"')


def _small_words_in(found: list[str]) -> dict[str, int]:
    """Count, for each language with a pack, the words such as "is" or "du" that it alone has."""
    present = {code: stop_words(code).intersection(found) for code in languages_with("words")}
    holders = Counter(word for each in present.values() for word in each)
    return {code: sum(holders[word] == 1 for word in each) for code, each in present.items()}


def _sample(text: str) -> list[str]:
    """Pick words from all through a text to detect its language by, leaving out names.

    Names belong to no language, and an even sample keeps one foreign intro from deciding.
    """
    spread = text.split()[:: len(text) // _SAMPLE_CHARS + 1]
    lettered = [word for word in spread if any(map(str.isalpha, word))]
    opens_with_a_name = all(word.istitle() for word in lettered[:2]) and len(lettered) > 1
    opens_with_a_name = opens_with_a_name and lettered[0].lower() not in _ONLY_ENGLISH
    return ([] if opens_with_a_name else lettered[:1]) + [
        word for word in lettered[1:] if not word.istitle()
    ]


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    class Detector(LanguageIdentifier):  # type: ignore[misc]
        def nb_classprobs(self, counts: Any) -> Any:
            # Its own matrix product starts BLAS threads, which then spin on every core.
            seen = counts.nonzero()[0]
            return (counts[seen, None] * self.nb_ptc[seen]).sum(axis=0) + self.nb_pc

    return Detector.from_pickled_model(MODEL_FILE)
