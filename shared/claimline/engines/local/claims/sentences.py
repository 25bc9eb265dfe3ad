"""What a sentence's own words tell of it: its names, its verb, and whether it leans on others."""

import re
from itertools import groupby, pairwise

from claimline.engines.local import talk
from claimline.engines.local.tagging import FINITE, NOMINAL, Tag, Token, can_be_a_verb, tagged
from claimline.language.terms import names as capitalised_runs

_CUT_OFF = re.compile(r"(?:[—–]|-{1,2}|\.\.\.|…)[\"'”’»\s]*$")
# A table's cell is read as "Orla, Height: 168 metres", where the colon stands for "is".
_LABELLED_FIGURE = re.compile(r"[\w)]: \W{0,2}\d")
_LONGEST_NAME = 8
_LONG_WORD = re.compile(r"[^\W\d]{4,}")


def names_in(sentence: str, language: str) -> list[str]:
    """Return each run of words that names something, in order."""
    runs = groupby(tagged(sentence, language), key=lambda token: token.tag is Tag.NAME)
    found = (list(run) for is_a_name, run in runs if is_a_name)
    return list(dict.fromkeys(sentence[run[0].start : run[-1].end] for run in found))


def has_a_verb(sentence: str, language: str) -> bool:
    """Return whether it may state something. Without a lexicon, most words could be verbs."""
    if _LABELLED_FIGURE.search(sentence):
        return True
    # In a headline, capitals make every word look like a name.
    words = sentence.lower() if _is_a_headline(sentence) else sentence
    tokens = [token for token in tagged(words, language) if token.tag is not Tag.ADVERB]
    return any(token.tag in FINITE for token in tokens) or any(
        before.tag in NOMINAL and can_be_a_verb(token, language)
        for before, token in pairwise(tokens)
    )


def _is_a_headline(sentence: str) -> bool:
    """Return whether it is all in capitalised words, and too long for a name or with a figure."""
    is_more = len(sentence.split()) > _LONGEST_NAME or re.search(r"\d \w", sentence) is not None
    return is_more and is_capitalised(sentence)


def is_capitalised(text: str) -> bool:
    """Return whether every long word has a capital, so that capitals tell nothing of names."""
    return not any(word.islower() for word in _LONG_WORD.findall(text))


def is_an_order(sentence: str, language: str) -> bool:
    """Return whether it opens with a bare verb and its object, as "Grab a coffee" does."""
    first, second, *_ = (*tagged(sentence, language), None, None)
    if first is None or second is None or first.word in talk.groups(language, "tags"):
        return False
    takes_an_object = second.tag in (Tag.ARTICLE, Tag.POSSESSIVE, Tag.PRONOUN)
    is_bare = not first.word.endswith("s") and first.tag in (Tag.VERB, Tag.NOUN)
    return takes_an_object and is_bare and can_be_a_verb(first, language)


def is_cut_off(spoken: str) -> bool:
    return bool(_CUT_OFF.search(spoken))


def has_no_subject(sentence: str, language: str) -> bool:
    """Return whether it is about a "he" or a "the dam" that only earlier words could name."""
    tokens = tagged(sentence, language)
    for index, token in enumerate(tokens):
        if _points_back(sentence, token, language):
            return True
        if token.tag in NOMINAL:
            return _is_one_of_many(sentence, tokens, index, language)
    return False


def has_a_pronoun(sentence: str, language: str) -> bool:
    """Return whether it has an "it" or a "them" anywhere, which may stand for earlier words."""
    pronouns = (token for token in tagged(sentence, language) if token.tag is Tag.PRONOUN)
    return any(_points_back(sentence, token, language) for token in pronouns)


def names_its_subject(sentence: str, language: str) -> bool:
    """Return whether a name comes before the verb, and before any word that points back."""
    return _name_comes_first(sentence, language, before=FINITE)


def common_subject(sentence: str, language: str) -> str:
    """Return the noun that it opens with, if that is neither a name nor "the" thing at hand."""
    first, second, third, *_ = (*tagged(sentence, language), None, None, None)
    if first is None or second is None or third is None or third.tag not in FINITE:
        return ""
    is_the = first.word in talk.word_list(language, "words.the")
    is_one = first.tag in (Tag.ARTICLE, Tag.POSSESSIVE) and not is_the
    return second.text if is_one and second.tag is Tag.NOUN else ""


def brings_in_a_name(sentence: str, language: str) -> bool:
    """Return whether later sentences may be about a name in this one: "Let's turn to Marlow"."""
    if not talk.is_known(language):
        return bool(capitalised_runs(sentence, language))
    return _name_comes_first(sentence, language) and not has_no_subject(sentence, language)


def _name_comes_first(sentence: str, language: str, before: frozenset[Tag] = frozenset()) -> bool:
    for token in tagged(sentence, language):
        if token.tag is Tag.NAME:
            return True
        if token.tag in before or _points_back(sentence, token, language):
            break
    return False


def _points_back(sentence: str, token: Token, language: str) -> bool:
    if token.tag is Tag.NAME or token.word not in talk.word_list(language, "words.point_back"):
        return False
    return not talk.cue(language, "subjects.empty_pronoun").match(sentence, token.start)


def _is_one_of_many(sentence: str, tokens: list[Token], noun: int, language: str) -> bool:
    """Return whether this is the bare subject of "the new study found", and not a name."""
    idle = talk.word_list(language, "words.plain_modifiers")
    before = [token.word for token in tokens[:noun] if token.word not in idle]
    following = tokens[noun + 1 : noun + 2]
    if talk.cue(language, "subjects.aforesaid").match(sentence[tokens[noun].end :].lstrip()):
        return True
    return (
        tokens[noun].tag is Tag.NOUN
        and tokens[noun].word in talk.groups(language, "nouns")
        and not talk.word_list(language, "words.the").isdisjoint(before[-1:])
        and any(token.tag in FINITE for token in following)
        and not talk.cue(language, "subjects.one_of_a_kind").match(sentence[: tokens[noun].end])
    )
