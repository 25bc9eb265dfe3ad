"""Where sentences end in words that have no punctuation.

Every way of dividing the words is scored on its breaks and on whether each part has a subject
and one main verb. The scores are rough log-odds.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from claimline.engines.local import talk
from claimline.engines.local.tagging import DETERMINERS, FINITE, NOMINAL, Tag, Token, tagged

BINDING = frozenset(
    {
        Tag.ARTICLE, Tag.POSSESSIVE, Tag.PREPOSITION, Tag.CONJUNCTION, Tag.SUBORDINATOR,
        Tag.RELATIVE, Tag.AUXILIARY, Tag.GENITIVE,
    }
)  # fmt: skip
_LONGEST = 60
_USUAL_WORDS = 20
_NEVER = -7.0
_SCORE = {
    "break": 1.0, "no verb": -7.0, "no subject": -4.0, "doubtful verb": -2.5, "late verb": -0.1,
    "second verb": -3.0, "second participle": -1.2, "joined clause": -1.5, "scrap": -1.5,
    "long": -0.1, "given name": 1.5, "after a given name": -2.0, "after a role": -1.5,
    "after an opener": -2.0, "before a date": 1.0, "and a pronoun": 4.0, "opener": 2.0,
    "no noun yet": -4.0, "a role and a name": 2.0, "a bare noun": -1.0, "a relative": -3.0,
    "an aside": -0.5, "second subject": -2.0,
}  # fmt: skip
_OPENS_A_SUBJECT = frozenset({Tag.PRONOUN, Tag.ARTICLE, Tag.POSSESSIVE, Tag.NAME})
_MODIFIERS = frozenset({Tag.ADJECTIVE, Tag.NUMBER, Tag.ADVERB})
# How far after "because" or "and" the verb of its clause may come.
_REACH = 7
# The log-odds of a break between a word of each row and one of each column, to the nearest half.
# Counted on English claims and encyclopedia text.
_COLUMNS = (
    "article", "possessive", "pronoun", "name", "noun", "plural", "adjective", "number", "adverb",
    "subordinator", "preposition", "conjunction", "relative", "gerund",
)  # fmt: skip
_BETWEEN = {
    "noun": (-0.5, -0.5, 0, -1, -2.5, -3, -1, -1.5, -1.5, -1, -3.5, -1.5, -2.5, -2),
    "plural": (-0.5, -0.5, 0.5, 0.5, -1, -0.5, -1, -1, -1.5, -1, -3.5, -2, -2.5, -1.5),
    "name": (-0.5, -0.5, 0, -2.5, -3, -2.5, -2, -3, -1.5, -1.5, -2.5, -2, -3, -2),
    "year": (0.5, -0.5, 0, -0.5, -0.5, -0.5, -1, -1, 0, -1, -1, -1, -3.5, -2),
    "number": (-1, -0.5, 0, -2, -3, -5, -3.5, -5, -1.5, -1.5, -4, -2, -4.5, -1),
    "pronoun": (-1, -1.5, -0.5, 0.5, -1.5, 0, -3, -2.5, -3.5, -3, -3, -1.5, -4.5, -1),
    "adjective": (-1, -0.5, 0, -3, -5, -5, -3.5, -3.5, -2, -1.5, -4, -3, -2, -3),
    "adverb": (-2, -5, -1.5, -1, -2, -2, -3, -3.5, -3, -3.5, -4, -2.5, -2.5, -3),
    "gerund": (-3.5, -5, -1.5, -2, -3.5, -5, -4.5, -5, -4, -2, -5, -2, -4, -3.5),
    "past": (-3, -3.5, -2, -1.5, -2.5, -3, -2.5, -3.5, -3.5, -3.5, -5, -2.5, -1.5, -5),
    "verb": (-3.5, -4.5, -2.5, -2.5, -2.5, -4.5, -4, -3.5, -3, -2.5, -5, -2.5, -5, -4),
}
_ODDS = {
    (row, column): odds
    for row, line in _BETWEEN.items()
    for column, odds in zip(_COLUMNS, line, strict=True)
}
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")


def sentence_starts(words: Sequence[str], hints: Sequence[float], language: str) -> list[int]:
    """Guess where sentences start in words with no punctuation, and return those words' indexes.

    `hints` say how much timing favours each word.
    """
    tokens = tagged(" ".join(words), language, whole=False)
    offsets = {at: n for n, at in enumerate(accumulate((len(w) + 1 for w in words), initial=0))}
    gains = {
        index: hints[offsets[token.start]] + _break_score(tokens, index, language)
        for index, token in enumerate(tokens)
        if index and token.start in offsets
    } | {len(tokens): 0.0}
    roles = [_role(tokens, index, language) for index in range(len(tokens))]
    best = {0: (0.0, 0)}
    for start in range(len(tokens)):
        if start not in best:
            continue
        for end, shape in _shapes(tokens, roles, start):
            score = best[start][0] + shape + gains.get(end, 0.0)
            if end in gains and (end not in best or score > best[end][0]):
                best[end] = score, start
    starts, end = [0], len(tokens)
    while end in best and (end := best[end][1]):
        starts.append(offsets[tokens[end].start])
    return sorted(starts)


def binds_forward(word: str, language: str) -> bool:
    """Return whether a word, such as "the" or "of", is one that cannot end a sentence."""
    word = word.lower()
    is_closed = talk.groups(language, "tags").get(word) in BINDING
    can_end = word in talk.word_list(language, "speech.can_end")
    return (is_closed and not can_end) or word in talk.word_list(language, "speech.never_ends")


def ends_are_sentences(captions: Sequence[Sequence[str]], language: str) -> bool:
    """Return whether each caption seems to end where a sentence does.

    Those cut to a width often end in "the" or open with a verb.
    """
    if len(captions) < 2 or not talk.is_known(language):
        return False
    broken = sum(
        binds_forward(one[-1], language)
        or tagged(following[0].lower(), language)[0].tag in (Tag.AUXILIARY, Tag.PAST)
        for one, following in pairwise(captions)
    )
    return broken <= len(captions) // 12


def _break_score(tokens: list[Token], index: int, language: str) -> float:
    last, first = tokens[index - 1], tokens[index]
    following = tokens[min(index + 1, len(tokens) - 1)]
    if last.tag is Tag.MARK:
        return 1.0 if last.word in ",;:" else _NEVER
    if not talk.is_known(language):
        return 0.0
    if binds_forward(last.word, language) or last.tag is Tag.GENITIVE:
        return _NEVER
    if first.word in talk.word_list(language, "speech.never_opens"):
        return _NEVER
    odds = _ODDS.get((_class_of(last, language), _class_of(first, language)), _NEVER)
    openers = talk.word_list(language, "speech.openers")
    if first.word in openers and following.tag in _OPENS_A_SUBJECT:
        return _SCORE["opener"]
    nouns = talk.groups(language, "nouns")
    is_a_role = nouns.get(last.word) in ("person", "work")
    earlier = (t for t in reversed(tokens[max(index - 3, 0) : index]) if t.tag not in _MODIFIERS)
    is_the_start = (head := next(earlier, None)) is not None and head.tag in DETERMINERS
    is_introduced = nouns.get(first.word) == "person" and following.tag is Tag.NAME
    cues = {
        "no noun yet": is_the_start,
        "a role and a name": is_introduced and last.tag is not Tag.ADJECTIVE,
        "a bare noun": _class_of(first, language) == Tag.NOUN and not is_introduced,
        "a relative": first.tag is Tag.RELATIVE
        or (first.word in talk.word_list(language, "speech.takes_a_clause")),
        "an aside": first.tag in (Tag.PREPOSITION, Tag.SUBORDINATOR, Tag.CONJUNCTION, Tag.ADVERB),
        "after an opener": last.word in openers,
        "and a pronoun": first.tag is Tag.CONJUNCTION and following.tag is Tag.PRONOUN,
        "before a date": first.tag is Tag.PREPOSITION and following.tag is Tag.NUMBER,
        "given name": first.word in talk.groups(language, "given_names"),
        "after a given name": last.word in talk.groups(language, "given_names"),
        "after a role": is_a_role and first.tag is Tag.NAME,
    }
    return odds + sum(_SCORE[cue] for cue in cues if cues[cue])


def _class_of(token: Token, language: str) -> str:
    if token.tag is Tag.NOUN and talk.cue(language, "grammar.plural").fullmatch(token.word):
        return "plural"
    return "year" if _YEAR.fullmatch(token.word) else token.tag


def _role(tokens: list[Token], index: int, language: str) -> str:
    """Return a word's role in its sentence, such as "verb", which `_shapes` scores."""
    token = tokens[index]
    earlier = (t for t in reversed(tokens[max(index - 3, 0) : index]) if t.tag is not Tag.ADVERB)
    last = next(earlier, None)
    following = tokens[min(index + 1, len(tokens) - 1)]
    if token.tag in FINITE and last:
        is_chained = last.tag in {*FINITE, Tag.PREPOSITION, Tag.GERUND}
        if is_chained or last.tag is Tag.CONJUNCTION:
            return (
                "opens" if token.word in talk.word_list(language, "speech.takes_a_clause") else ""
            )
    if token.tag in FINITE:
        if token.word in talk.word_list(language, "speech.takes_a_clause"):
            return "reports"
        is_doubtful = token.tag is Tag.PAST and following.tag in (Tag.PREPOSITION, Tag.SUBORDINATOR)
        return "participle" if is_doubtful and last and last.tag is Tag.NOUN else "verb"
    if token.tag in (Tag.SUBORDINATOR, Tag.RELATIVE):
        return "opens"
    if token.word in talk.word_list(language, "speech.takes_a_clause") and last:
        return "opens"
    if token.tag is Tag.CONJUNCTION:
        return "joins"
    follows_a_noun = token.tag is Tag.NOUN and last and last.tag in NOMINAL
    if follows_a_noun and talk.cue(language, "grammar.maybe_verb").fullmatch(token.word):
        return "noun or verb"
    return "noun" if token.tag in {*NOMINAL, Tag.PRONOUN, Tag.NUMBER} else ""


def _shapes(tokens: list[Token], roles: list[str], start: int) -> Iterator[tuple[int, float]]:
    """Yield each index where a sentence that begins at `start` could end, with a score for how
    grammatical it would be.
    """
    score, lack = _SCORE["break"], _SCORE["no verb"]
    has_a_subject = is_governed = False
    opened = joined = -_REACH
    for index in range(start, min(start + _LONGEST, len(roles))):
        role, length = roles[index], index + 1 - start
        if role in ("verb", "participle", "reports"):
            if index - opened < _REACH:
                if opened == start:
                    # An opening clause has used up its subject, and its object is none.
                    has_a_subject, is_governed = False, True
                opened, lack = -_REACH, max(lack, _SCORE["doubtful verb"])
            elif lack:
                score += 0.0 if has_a_subject else _SCORE["no subject"]
                score += _SCORE["late verb"] * min(max(length - 5, 0), 10)
                joined, lack = -_REACH, 0.0
            elif index - joined < _REACH:
                score, joined = score + _SCORE["joined clause"], -_REACH
            else:
                score += _SCORE["second participle" if role == "participle" else "second verb"]
        if role in ("opens", "reports"):
            opened = index
        elif role == "joins":
            joined = index
        elif role == "noun or verb" and has_a_subject:
            lack = max(lack, _SCORE["doubtful verb"])
        is_waiting = has_a_subject and lack == _SCORE["no verb"] and index - opened >= _REACH
        is_new = _opens_a_phrase(tokens[index - 1], tokens[index])
        score += _SCORE["second subject"] * (is_waiting and is_new)
        is_governed = tokens[index].tag is Tag.PREPOSITION or (is_governed and not is_new)
        has_a_subject = has_a_subject or (role.startswith("noun") and not is_governed)
        oddness = _SCORE["scrap"] * (length < 4) + _SCORE["long"] * max(length - _USUAL_WORDS, 0)
        yield index + 1, score + lack + oddness


def _opens_a_phrase(last: Token, token: Token) -> bool:
    if token.tag is Tag.NAME:
        return last.tag in (Tag.NOUN, Tag.NUMBER)
    return token.tag in _OPENS_A_SUBJECT and last.tag not in BINDING
