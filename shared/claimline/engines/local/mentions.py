"""The noun phrases of a sentence, and which of them is its subject."""

from dataclasses import dataclass

from claimline.engines.local import talk
from claimline.engines.local.tagging import FINITE, NOMINAL, Tag, Token, is_caseless, tagged

_IN_A_PHRASE = frozenset({*NOMINAL, Tag.ADJECTIVE, Tag.NUMBER})
_OPENS_A_PHRASE = frozenset({*_IN_A_PHRASE, Tag.ARTICLE, Tag.POSSESSIVE})
_OPENS_AN_ASIDE = frozenset({Tag.PREPOSITION, Tag.SUBORDINATOR, Tag.GERUND, Tag.PAST})


@dataclass(frozen=True, slots=True)
class Mention:
    """A pronoun, or a noun with its article, its modifiers and any "of" that follows."""

    tokens: tuple[Token, ...]
    first: int
    """Where it starts among the sentence's tokens."""
    noun: str = ""
    """The word that says what it is: "bridge"."""
    is_named: bool = False
    owner: "Mention | None" = None
    """The X of "X's span" and of "the span of X"."""

    @property
    def opening(self) -> Token:
        return self.tokens[0]

    @property
    def stop(self) -> int:
        return self.first + len(self.tokens)

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end

    @property
    def is_pronoun(self) -> bool:
        return len(self.tokens) == 1 and self.opening.tag in (Tag.PRONOUN, Tag.ARTICLE)


@dataclass(frozen=True)
class Parse:
    text: str
    tokens: list[Token]
    mentions: list[Mention]
    subject: Mention | None
    """Of the main clause. None where there is no verb, or nothing before it."""

    def said(self, mention: Mention) -> str:
        return self.text[slice(*mention.span)]

    def before(self, mention: Mention) -> str:
        return self.text[: mention.span[0]]

    def after(self, mention: Mention) -> str:
        return self.text[mention.span[1] :]

    def following(self, mention: Mention) -> Token | None:
        return self.tokens[mention.stop] if mention.stop < len(self.tokens) else None


def parse(sentence: str, language: str, known_name: str = "") -> Parse:
    tokens = tagged(sentence, language, known_name)
    mentions = []
    index, caseless = 0, is_caseless(sentence)
    while index < len(tokens):
        mention = _mention_at(tokens, index, language, caseless=caseless)
        index = mention.stop if mention else index + 1
        if mention:
            mentions.append(mention)
    return Parse(sentence.replace("’", "'"), tokens, mentions, _subject(tokens, mentions))


def _mention_at(
    tokens: list[Token], first: int, language: str, *, caseless: bool, depth: int = 0
) -> Mention | None:
    if tokens[first].tag is Tag.PRONOUN:
        return Mention((tokens[first],), first)
    if tokens[first].tag not in _OPENS_A_PHRASE:
        return None
    end = _end_of_phrase(tokens, first, language)
    own = tokens[first:end]
    if not any(token.tag in NOMINAL for token in own):
        stands_in = tokens[first].word in talk.word_list(language, "words.this")
        return Mention(tuple(own), first) if stands_in or len(own) > 1 else None
    noun = _noun(own, language)
    is_named = any(token.tag is Tag.NAME for token in own) or (
        caseless and _reads_as_a_name(own, noun, language)
    )
    mention = Mention(tuple(own), first, noun, is_named)
    if end + 1 >= len(tokens) or depth > 2:
        return mention
    if tokens[end].tag is Tag.GENITIVE:
        stop = _end_of_phrase(tokens, end, language)
        owned = _noun(tokens[end + 1 : stop], language)
        return Mention(tuple(tokens[first:stop]), first, owned, is_named, mention)
    if tokens[end].word in talk.word_list(language, "words.of"):
        owner = _mention_at(tokens, end + 1, language, caseless=caseless, depth=depth + 1)
        if owner:
            whole = tuple(tokens[first : owner.stop])
            is_one_name = is_named or (caseless and noun in talk.groups(language, "nouns"))
            is_named = is_named or owner.is_named or (is_one_name and len(owner.tokens) == 1)
            return Mention(whole, first, noun, is_named, None if is_one_name else owner)
    return mention


def _end_of_phrase(tokens: list[Token], first: int, language: str) -> int:
    inside = talk.word_list(language, "words.inside_names")
    end = first + 1
    while end < len(tokens):
        token, last = tokens[end], tokens[end - 1]
        following = tokens[end + 1] if end + 1 < len(tokens) else None
        joins = token.word in inside and last.tag is Tag.NAME
        if joins and following and following.tag is Tag.NAME:
            end += 2
            continue
        is_another = (
            (token.tag is Tag.NAME and last.tag is Tag.NUMBER and end == first + 1)
            or (token.tag is Tag.NUMBER and last.tag is Tag.NOUN)
            or (token.tag is Tag.ADJECTIVE and last.tag is Tag.NAME and not _is_noun(following))
        )
        if is_another or token.tag not in _IN_A_PHRASE:
            break
        end += 1
    return end


def _is_noun(token: Token | None) -> bool:
    return token is not None and token.tag in NOMINAL


def _noun(tokens: list[Token], language: str) -> str:
    """A common noun says more than a word of the name: "the film Tower Bridge" is a film."""
    if talk.table(language, "grammar").get("noun_comes_last"):
        tokens = tokens[::-1]
    nouns = talk.groups(language, "nouns")
    common = [token.word for token in tokens if token.tag is Tag.NOUN]
    named = [token.word for token in tokens if token.tag is Tag.NAME and token.word in nouns]
    if not any(token.tag is Tag.ARTICLE for token in tokens):
        # "Brandt Paper" is no paper, though "the Marlow Act" is an act.
        named = [word for word in named if nouns[word] not in ("work", "product")]
    return next(iter(common + named), "")


def _reads_as_a_name(tokens: list[Token], noun: str, language: str) -> bool:
    """With no capitals to go by, "the golden gate bridge" is a name and "the old bridge" is not."""
    plain = talk.word_list(language, "words.plain_modifiers")
    words = [token for token in tokens if token.tag in NOMINAL or token.tag is Tag.ADJECTIVE]
    telling = [token for token in words if token.word != noun and token.word not in plain]
    is_one = tokens[0] in words or tokens[0].word in talk.word_list(language, "words.the")
    return is_one and bool(telling) and noun in talk.groups(language, "nouns")


def _subject(tokens: list[Token], mentions: list[Mention]) -> Mention | None:
    """The first phrase that no preposition governs, past any opening clause, if a verb follows."""
    opening = next(
        (t for t in tokens if t.tag not in (Tag.MARK, Tag.CONJUNCTION, Tag.ADVERB)), None
    )
    free = [m for m in mentions if not m.first or tokens[m.first - 1].tag is not Tag.PREPOSITION]
    last_verb = max((i for i, token in enumerate(tokens) if token.tag in FINITE), default=-1)
    free = [mention for mention in free if mention.stop <= last_verb]
    if opening is None or not free:
        return None
    doers = [mention for mention in free if has_its_verb(tokens, mention)]
    if opening.tag in _OPENS_AN_ASIDE:
        past_a_comma = [m for m in free if m.first and tokens[m.first - 1].word == ","]
        in_the_aside = 1 if opening.tag is Tag.SUBORDINATOR and len(doers) > 1 else 0
        main = [m for m in past_a_comma if m in doers] or doers[in_the_aside:] or past_a_comma
        return main[0] if main else None
    first = free[0]
    if any(token.tag in FINITE for token in tokens[: first.first]):
        return None
    # "Two years later, it opened": a phrase of time or manner, and then the subject.
    if doers and doers[0] is not first and doers[0].is_pronoun and not first.is_named:
        between = tokens[first.stop : doers[0].first]
        if between and all(token.tag in (Tag.ADVERB, Tag.MARK) for token in between):
            return doers[0]
    is_adverbial = first.opening.tag is Tag.NUMBER or tokens[first.stop].tag is Tag.ADVERB
    return doers[0] if doers and is_adverbial and first.stop + 2 >= doers[0].first else first


def has_its_verb(tokens: list[Token], mention: Mention) -> bool:
    rest = (token for token in tokens[mention.stop :] if token.tag is not Tag.ADVERB)
    following = next(rest, None)
    return following is not None and following.tag in FINITE
