"""The people and things that a text has mentioned, and what is known of each."""

from dataclasses import dataclass, field

from claimline.engines.local import talk
from claimline.engines.local.mentions import Mention, Parse
from claimline.engines.local.tagging import NOMINAL, Tag, Token

PERSON, PLACE = "person", "place"
_REMEMBERED = 40
_LONGEST_NAME = 12


@dataclass(eq=False)
class Entity:
    name: str | None
    """As it would stand inside a sentence. None for what was never named: "a weir"."""
    words: frozenset[str] = frozenset()
    nouns: set[str] = field(default_factory=set)
    kind: str | None = None
    """A key of `[nouns]`: "person", "structure"."""
    gender: str | None = None
    plural: bool = False
    is_thing: bool = False
    """Known not to be a person, even if its kind is not known."""
    is_general: bool = False
    """A whole class or a substance: "bats", "titration"."""

    def is_a(self, noun: str, language: str) -> None:
        if kind := talk.groups(language, "nouns").get(noun):
            self.nouns.add(talk.groups(language, "same_nouns").get(noun, noun))
            self.kind = self.kind or kind
            self.is_thing = self.kind != PERSON
            self.gender = self.gender or talk.groups(language, "gender").get(noun)


class Cast:
    """Gives the same entity for "Ada Quill" and a later "Quill"."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._known: list[Entity] = []

    def entity(self, sentence: Parse, mention: Mention) -> Entity:
        new = self._described(sentence, mention)
        if not mention.is_named:
            return new
        exact = [old for old in self._known if old.words == new.words]
        fuller = [old for old in self._known if _is_short_for(new, old)]
        if len(exact or fuller) != 1:
            self._known = [*self._known[-_REMEMBERED:], new]
            return new
        [old] = exact or fuller
        old.is_a(mention.noun, self._language)
        return old

    def _described(self, sentence: Parse, mention: Mention) -> Entity:
        language, opening = self._language, mention.opening
        name = sentence.said(mention)
        is_bare = opening.tag in (Tag.NOUN, Tag.ADJECTIVE)
        is_the = opening.word in talk.word_list(language, "words.the")
        if opening.tag is not Tag.NAME:
            name = name[0].lower() + name[1:]
        before = sentence.tokens[mention.first - 1].word if mention.first else ""
        article = opening.word
        if opening.tag is Tag.NOUN and before in talk.table(language, "hidden_articles"):
            article = talk.table(language, "hidden_articles")[before]
            name, is_the, is_bare = f"{article} {name}", True, False
        is_general = not mention.is_named and (
            is_bare or (is_the and mention.noun not in talk.groups(language, "nouns"))
        )
        entity = Entity(
            name
            if mention.is_named or (is_general and _is_the_topic(sentence, mention, language))
            else None,
            frozenset(t.word for t in mention.tokens if t.tag in {*NOMINAL, Tag.ADJECTIVE}),
            is_general=is_general,
        )
        entity.is_a(mention.noun, language)
        # "Our TPU" and "a French firm" hold a name, and are not one.
        is_indefinite = opening.tag in (Tag.ARTICLE, Tag.POSSESSIVE) and not is_the
        if len(mention.tokens) > _LONGEST_NAME or (is_indefinite and not _proper_name(mention)):
            entity.name = None
        elif (
            (entity.kind == PERSON or is_indefinite)
            and not mention.owner
            and (proper := _proper_name(mention))
        ):
            entity.name = sentence.text[proper[0].start : proper[-1].end]
            entity.words = frozenset(token.word for token in proper)
        genders = talk.groups(language, "gender")
        entity.gender = genders.get(article) or entity.gender
        last = mention.noun or mention.tokens[-1].word
        entity.plural = article in talk.word_list(language, "words.plural_articles") or bool(
            (is_the or not mention.is_named)
            and talk.cue(language, "grammar.plural").fullmatch(last)
        )
        if entity.kind is None:
            entity.is_thing = is_the or not mention.is_named
            if mention.is_named and not mention.owner:
                self._guess_kind(entity, sentence, mention)
        return entity

    def _guess_kind(self, entity: Entity, sentence: Parse, mention: Mention) -> None:
        language, before = self._language, sentence.before(mention)[-60:]
        given = talk.groups(language, "given_names").get(mention.opening.word)
        if talk.cue(language, "subjects.before_a_place").search(before):
            entity.kind, entity.is_thing = PLACE, True
        elif talk.cue(language, "subjects.before_a_thing").search(before):
            entity.is_thing = True
        elif not entity.is_thing and (
            given or talk.cue(language, "subjects.before_a_person").search(before)
        ):
            entity.kind, entity.gender = PERSON, given


def _is_the_topic(sentence: Parse, mention: Mention, language: str) -> bool:
    """A common noun is carried on only from a sentence that defines it or is plainly about it."""
    if mention is not sentence.subject or mention.first or not mention.noun:
        return False
    if any(token.tag is Tag.PRONOUN for token in sentence.tokens):
        return False
    is_plural = talk.cue(language, "grammar.plural").fullmatch(mention.noun)
    return bool(is_plural or talk.cue(language, "subjects.defines").match(sentence.after(mention)))


def _proper_name(mention: Mention) -> tuple[Token, ...]:
    """The "Ada Quill" of "the young engineer Ada Quill"."""
    last = max((i for i, token in enumerate(mention.tokens) if token.tag is Tag.NOUN), default=-1)
    rest = mention.tokens[last + 1 :]
    return rest if last > 0 and rest and rest[0].tag is Tag.NAME else ()


def _is_short_for(new: Entity, old: Entity) -> bool:
    """ "Quill" for "Ada Quill", but not the town of "Marlow" for "the Marlow Bridge"."""
    if not new.words < old.words:
        return False
    is_surname = not old.is_thing and str(old.name).lower().endswith(str(new.name).lower())
    if old.kind == PERSON or is_surname:
        return not new.is_thing
    return new.is_thing and new.kind != PLACE and old.is_thing
