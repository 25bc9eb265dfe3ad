"""The words of a sentence, each with its part of speech. Rough, but fast, and needs no capitals."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from claimline.engines.local import talk


class Tag(StrEnum):
    ARTICLE = auto()
    POSSESSIVE = auto()
    PRONOUN = auto()
    PREPOSITION = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    RELATIVE = auto()
    AUXILIARY = auto()
    VERB = auto()
    PAST = auto()
    """A past tense or a participle: most look alike."""
    GERUND = auto()
    ADVERB = auto()
    ADJECTIVE = auto()
    NOUN = auto()
    NAME = auto()
    NUMBER = auto()
    GENITIVE = auto()
    MARK = auto()


FINITE = frozenset({Tag.AUXILIARY, Tag.VERB, Tag.PAST})
NOMINAL = frozenset({Tag.NOUN, Tag.NAME})
DETERMINERS = frozenset({Tag.ARTICLE, Tag.POSSESSIVE, Tag.GENITIVE})
_PENN = {
    "NN": Tag.NOUN, "NNS": Tag.NOUN, "NNP": Tag.NAME, "NNPS": Tag.NAME, "VB": Tag.VERB,
    "VBP": Tag.VERB, "VBZ": Tag.VERB, "VBD": Tag.PAST, "VBN": Tag.PAST, "VBG": Tag.GERUND,
    "JJ": Tag.ADJECTIVE, "JJR": Tag.ADJECTIVE, "JJS": Tag.ADJECTIVE, "RB": Tag.ADVERB,
    "RBR": Tag.ADVERB, "UH": Tag.ADVERB, "CD": Tag.NUMBER, "IN": Tag.PREPOSITION,
}  # fmt: skip
_WORD = r"\d+(?:[.,:]\d+)*\w*|(?:[^\W\d_]\.){2,}|\w+(?:[-&]\w+)*|\S"
_SPEAKER = re.compile(r"\bI\b")
_REGNAL = re.compile(r"[IVX]{1,5}(?:er)?", re.IGNORECASE)
_AFTER_A_VERB = frozenset({Tag.ARTICLE, Tag.NUMBER, Tag.POSSESSIVE, Tag.NAME, Tag.ADVERB})
_CAN_BE_OWNED = frozenset({*NOMINAL, Tag.ADJECTIVE, Tag.NUMBER, Tag.VERB, Tag.GERUND})
_OPENS_A_TITLE = frozenset({Tag.PRONOUN, Tag.POSSESSIVE, Tag.PREPOSITION, Tag.AUXILIARY})


@dataclass(slots=True)
class Token:
    text: str
    word: str
    """In lower case."""
    start: int
    end: int
    tag: Tag


def tagged(sentence: str, language: str, *, whole: bool = True) -> list[Token]:
    """Split a sentence into words, each tagged with its part of speech.

    `whole` says that they are one sentence, with a verb.
    """
    tokens = tokens_of(sentence, language)
    if not is_caseless(sentence):
        _read_capitals(tokens, language)
    if whole and is_caseless(sentence) and _lacks_its_article(tokens, language):
        tokens[0].tag = Tag.NAME
    _read_context(tokens, language)
    if whole:
        _find_the_verb(tokens, language)
    return tokens


def tokens_of(text: str, language: str) -> list[Token]:
    """Split a text into words, each with the tag that it most often has, whatever
    stands around it.
    """
    return [
        Token(found[0], word := found[0].lower(), *found.span(), usual_tag(word, language))
        for found in _tokeniser(language).finditer(text.replace("’", "'"))
    ]


def is_caseless(sentence: str) -> bool:
    """Return whether a sentence is all in lower case or all in capitals, so that case cannot mark
    its names.

    One that was written with care opens with a capital.
    """
    return sentence.isupper() or _SPEAKER.sub("i", sentence).islower()


def with_capitals(sentence: str, language: str) -> str:
    """Give the names in a sentence of lower-case captions their capitals back."""
    if not _SPEAKER.sub("i", sentence).islower() or not _lexicon(language):
        return sentence
    letters = list(sentence)
    tokens = tagged(sentence, language)
    nouns, dates = talk.groups(language, "nouns"), talk.word_list(language, "words.dates")
    for index, token in enumerate(tokens):
        beside = tokens[max(index - 1, 0) : index + 2]
        ends_a_name = beside[0].tag is Tag.NAME and nouns.get(token.word) in ("structure", "place")
        if (token.tag is Tag.NAME and len(token.text) > 1) or ends_a_name or token.word in dates:
            is_numeral = index and _REGNAL.fullmatch(token.text)
            capitals = token.text.upper() if is_numeral else token.text[0].upper() + token.text[1:]
            letters[token.start : token.end] = capitals[: len(token.text)]
    return "".join(letters)


def without_titles(sentence: str, language: str) -> str:
    """Mask the ordinary words inside names, so that the "My" of "My Fair Lady" is not taken for the
    speaker's.
    """
    letters = list(sentence)
    for token in tagged(sentence, language):
        if token.tag is Tag.NAME and usual_tag(token.word, language) is not Tag.NAME:
            letters[token.start : token.end] = "X".ljust(token.end - token.start, "x")
    return "".join(letters)


@lru_cache(maxsize=100_000)
def usual_tag(word: str, language: str) -> Tag:
    if closed := talk.groups(language, "tags").get(word):
        return Tag(closed)
    if word[0].isdecimal():
        return Tag.NUMBER
    if not word[0].isalpha():
        return Tag.MARK
    if word in talk.groups(language, "nouns"):
        return Tag.NOUN
    lexicon = _lexicon(language)
    respelled = (re.sub(*rule, word) for rule in talk.table(language, "respellings").items())
    spellings = (word, word.title(), word.upper(), *respelled)
    if known := next((lexicon[spelling] for spelling in spellings if spelling in lexicon), None):
        return _PENN.get(known, Tag.NOUN)
    for tag in talk.table(language, "endings"):
        if talk.cue(language, f"endings.{tag}").fullmatch(word):
            return Tag(tag)
    return Tag.NAME if lexicon and "-" not in word else Tag.NOUN


def can_be_a_verb(token: Token, language: str) -> bool:
    """Return whether a word that is usually a noun is also a verb, as "cause" and "harms" are."""
    # The lexicon has "limited" and "united" as adjectives.
    if token.tag is Tag.ADJECTIVE:
        return bool(talk.cue(language, "endings.past").fullmatch(token.word))
    if token.tag not in (Tag.NOUN, Tag.VERB):
        return False
    lexicon, stem = _lexicon(language), re.sub("e?s?$", "", token.word)
    forms = (f"{stem}{letter}{end}" for letter in ("", stem[-1:]) for end in ("ed", "ing"))
    return not lexicon or any(lexicon.get(form, "").startswith("VB") for form in forms)


def is_rare(name: str, language: str) -> bool:
    """Return whether a name is missing from the lexicon, as those of small places are."""
    return name not in _lexicon(language)


def _lacks_its_article(tokens: list[Token], language: str) -> bool:
    """Return whether a sentence opens with a bare noun, which is a name where every common noun
    takes an article.
    """
    if not tokens or not talk.table(language, "grammar").get("nouns_take_articles"):
        return False
    return tokens[0].tag is Tag.NOUN and tokens[0].word not in talk.groups(language, "nouns")


def _read_capitals(tokens: list[Token], language: str) -> None:
    dates = talk.word_list(language, "words.dates")
    speaker = talk.word_list(language, "words.capital_pronouns")
    first = next((token for token in tokens if token.tag is not Tag.MARK), None)
    for index, token in enumerate(tokens):
        if token.text.islower() or token.word in dates:
            token.tag = Tag.NOUN if token.tag is Tag.NAME else token.tag
        elif token is first:
            if _opens_with_a_name(tokens[index:], language):
                token.tag = Tag.NAME
        elif token.word in speaker:
            following = tokens[index + 1].text if index + 1 < len(tokens) else ""
            if tokens[index - 1].tag is Tag.NAME or (following.istitle() and following.isalpha()):
                token.tag = Tag.NAME
        elif token.text[0].isupper():
            token.tag = Tag.NAME
    for token in tokens[: _opening_title(tokens, language)]:
        token.tag = Tag.NAME


def _opens_with_a_name(tokens: list[Token], language: str) -> bool:
    first = tokens[0]
    if first.word in talk.groups(language, "tags"):
        return len(first.text) > 1 and first.text.isupper() and first.text.isalpha()
    if first.tag is Tag.NUMBER or first.word in talk.word_list(language, "words.dates"):
        return False
    if len(tokens) > 1 and tokens[1].text[0].isupper():
        return first.tag is not Tag.ADVERB
    if not (lexicon := _lexicon(language)):
        is_common = first.tag is Tag.ADVERB or first.word in talk.groups(language, "nouns")
        goes_on = len(tokens) > 1 and tokens[1].tag in {*DETERMINERS, Tag.RELATIVE, Tag.PRONOUN}
        return not is_common and not goes_on
    if first.word not in lexicon:
        return first.tag is Tag.NAME or first.text in lexicon
    # A word like "Hamlet" or "Weeks" is a name only where a verb makes it the subject.
    following = tokens[1].tag if len(tokens) > 1 else None
    if first.word in talk.word_list(language, "words.parts"):
        return False
    if first.tag in FINITE and following in (Tag.AUXILIARY, Tag.PAST):
        return True
    return lexicon.get(first.text) == "NNP" and following in {*FINITE, Tag.GENITIVE}


def _opening_title(tokens: list[Token], language: str) -> int:
    """Count the opening words that are a title like "It's a Mad World": capitals, with the verb
    still to come.
    """
    if not tokens or tokens[0].tag not in {*_OPENS_A_TITLE, Tag.SUBORDINATOR}:
        return 0
    small = talk.word_list(language, "words.inside_titles")
    end = 0
    for index, token in enumerate(tokens[1:], 1):
        if token.tag is Tag.NAME:
            end = index + 1
        elif token.word not in small:
            break
    run, rest = tokens[1:end], tokens[end:]
    if tokens[0].tag in (Tag.SUBORDINATOR, Tag.PREPOSITION):
        # "When Aldric died" and "In Marlow, Aldric ruled" have that shape too.
        has_pronoun = any(usual_tag(token.word, language) is Tag.PRONOUN for token in run)
        is_clause = tokens[0].tag is Tag.SUBORDINATOR or any(t.tag is Tag.MARK for t in run)
        if not has_pronoun and (is_clause or not rest or rest[0].tag is Tag.PAST):
            return 0
    if rest and len(run) > 3 and talk.groups(language, "nouns").get(rest[0].word) == "work":
        rest = rest[1:]
    return end if rest and rest[0].tag in FINITE else 0


def _read_context(tokens: list[Token], language: str) -> None:
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else None
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        if token.tag is Tag.POSSESSIVE and token.word in talk.word_list(language, "words.objects"):
            if after is None or after.tag not in _CAN_BE_OWNED:
                token.tag = Tag.PRONOUN
        elif before is None:
            continue
        elif token.tag is Tag.GENITIVE:
            is_owner = before.tag in {*NOMINAL, Tag.NUMBER, Tag.MARK}
            if not is_owner or (after and after.tag is Tag.ARTICLE):
                token.tag = Tag.AUXILIARY
        elif before.tag is Tag.NAME and _REGNAL.fullmatch(token.text):
            is_speaker = token.word == "i" and before.text.islower()
            token.tag = token.tag if is_speaker and not _is_regnal(after) else Tag.NAME
        else:
            token.tag = _noun_or_verb(tokens, index, language)


def _noun_or_verb(tokens: list[Token], index: int, language: str) -> Tag:
    """Tag a word that can be a noun or a verb, going by the word before."""
    before, token = tokens[index - 1], tokens[index]
    after = tokens[index + 1].tag if index + 1 < len(tokens) else None
    if before.tag in DETERMINERS and before.word not in talk.word_list(language, "words.this"):
        if token.tag in (Tag.PAST, Tag.GERUND):
            return Tag.ADJECTIVE if after in NOMINAL else Tag.NOUN
        return Tag.NOUN if token.tag is Tag.VERB else token.tag
    if before.word in talk.word_list(language, "words.before_a_verb"):
        is_sure = before.tag is Tag.AUXILIARY or after in DETERMINERS
        return Tag.VERB if token.tag is Tag.NOUN and is_sure else token.tag
    if token.tag is Tag.VERB and before.tag in (Tag.PREPOSITION, Tag.ADJECTIVE):
        return token.tag if token.word in talk.groups(language, "tags") else Tag.NOUN
    if before.word in talk.word_list(language, "words.subjects") and token.tag is Tag.NOUN:
        return Tag.VERB if index == 1 or tokens[index - 2].tag not in FINITE else token.tag
    return token.tag


def _is_regnal(after: Token | None) -> bool:
    return after is None or after.tag in (Tag.PAST, Tag.PREPOSITION) or after.word == "was"


def _find_the_verb(tokens: list[Token], language: str) -> None:
    """Retag as the verb a word such as "spans", which is usually a noun, where it stands between a
    subject and its object.
    """
    looks_like_one = talk.cue(language, "grammar.maybe_verb")
    has_verb = any(token.tag in (Tag.AUXILIARY, Tag.VERB) for token in tokens)
    for index, token in enumerate(tokens[1:-1], 1):
        before, after = tokens[index - 1], tokens[index + 1]
        if token.tag in FINITE or before.tag in FINITE:
            return
        ends_a_subject = before.tag in NOMINAL
        if token.tag is Tag.NOUN and ends_a_subject and looks_like_one.fullmatch(token.word):
            is_last_chance = not has_verb and after.tag not in {*FINITE, Tag.MARK}
            if after.tag in _AFTER_A_VERB or after.word in "$€£" or is_last_chance:
                token.tag = Tag.VERB
                return


@cache
def _tokeniser(language: str) -> re.Pattern[str]:
    return re.compile(f"{talk.cue(language, 'grammar.clitic_raw').pattern}|{_WORD}", re.IGNORECASE)


@cache
def _lexicon(language: str) -> dict[str, str]:
    """Load a language's lexicon, which gives each word its usual Penn part-of-speech tag.

    It is read as a file, since importing its package takes a second.
    """
    source = talk.table(language, "lexicon")
    if not source:
        return {}
    file = Path(str(distribution(source["package"]).locate_file(source["file"])))
    lines = (line.split() for line in file.read_text(encoding="utf-8").splitlines())
    return {line[0]: line[1] for line in lines if len(line) == 2}
