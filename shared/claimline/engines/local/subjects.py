"""What each sentence of a talk or a page is about, with names put for its pronouns."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from claimline.engines.local import talk
from claimline.engines.local.entities import PERSON, PLACE, Cast, Entity
from claimline.engines.local.focus import Focus, Pronoun, Scene
from claimline.engines.local.mentions import Mention, Parse, parse
from claimline.engines.local.tagging import FINITE, Tag
from claimline.engines.local.topics import names_a_subject, topic_of
from claimline.method.passage import Resolved

_NUMBERING = re.compile(r"^(?:\w+ )?[\d:]+ ?[.:)–—-]? |\([^()]*\)")
_SITE_NAME = re.compile(r" [-–—|·] .*")
_QUALIFIER = re.compile(r" \(([^()]*)\)$")
_MAX_CHARS = 1500
_MAX_TITLE_WORDS = 10


class Resolution(NamedTuple):
    text: str
    resolved: tuple[Resolved, ...]
    subject: str | None
    """The name that the sentence is about. None for a general statement."""
    unknown: bool


@dataclass
class _Reading:
    sentence: Parse
    scene: Scene = field(default_factory=Scene)
    edits: list[tuple[int, int, str, Resolved]] = field(default_factory=list)
    met: list[Entity] = field(default_factory=list)
    """Everything mentioned so far in this sentence."""
    contrasted: list[Entity] = field(default_factory=list)
    unknown: bool = False

    @property
    def has_a_name(self) -> bool:
        return any(entity.name and not entity.is_general for entity in self.met)


class SubjectTracker:
    """Reads one text's sentences in order. A page's title stands in when nothing before fits."""

    def __init__(self, language: str = "en", title: str = "") -> None:
        self._language = language
        self._cast = Cast(language)
        self._title = _QUALIFIER.sub("", _SITE_NAME.sub("", title).strip())
        self._focus = Focus(self._titled(title))

    def read(self, sentence: str) -> Resolution:
        if not talk.is_known(self._language):
            return Resolution(sentence, (), None, unknown=False)
        reading = _Reading(parse(sentence[:_MAX_CHARS], self._language, self._title))
        if topic := topic_of(reading.sentence, self._language):
            self._turn(reading.scene, topic)
        else:
            self._follow(reading)
        self._focus.add(reading.scene)
        subject = reading.scene.subject
        name = subject.name if subject and not subject.is_general else None
        if reading.unknown:
            return Resolution(sentence, (), None if reading.edits else name, unknown=True)
        for start, end, words, _ in reversed(reading.edits):
            is_opening = sentence[start].isupper()
            words = words[0].upper() + words[1:] if is_opening else words
            sentence = sentence[:start] + words + sentence[end:]
        if reading.edits:
            sentence = talk.contracted(sentence, self._language)
        return Resolution(sentence, tuple(edit[3] for edit in reading.edits), name, unknown=False)

    def turn_to(self, heading: str) -> None:
        """A draft's heading is its subject, if it names one and is not a word such as History."""
        name = _NUMBERING.sub("", heading).strip()
        if names_a_subject(name, self._language):
            self.read(f"{name}.")

    def forget(self) -> None:
        """After a gap in the text, what came before it is no guide."""
        self._focus.clear()

    def _titled(self, title: str) -> Entity | None:
        title, name = _SITE_NAME.sub("", title).strip(), self._title
        if not name or len(name.split()) > _MAX_TITLE_WORDS or not talk.is_known(self._language):
            return None
        heading = parse(name, self._language, name)
        entity = Entity(name)
        if len(heading.mentions) == 1 and heading.mentions[0].is_named:
            entity = self._cast.entity(heading, heading.mentions[0])
            entity.name = name
        if qualifier := _QUALIFIER.search(title):
            for word in qualifier[1].lower().split():
                if word in talk.groups(self._language, "nouns"):
                    entity.kind, entity.gender, entity.nouns = None, None, set()
                    entity.is_a(word, self._language)
        return entity

    def _turn(self, scene: Scene, topic: Parse) -> None:
        """What a change of topic names is now the subject. If it names nothing, nothing is."""
        named = [self._cast.entity(topic, m) for m in topic.mentions if m.is_named]
        for mention in topic.mentions:
            if not mention.is_named and len(named) == 1:
                named[0].is_a(mention.noun, self._language)
        things = [entity for entity in named if entity.kind != PLACE] or named
        scene.is_new_topic = True
        scene.subject = things[0] if len(things) == 1 else None
        scene.others = named

    def _follow(self, reading: _Reading) -> None:
        sentence, scene = reading.sentence, reading.scene
        scene.is_new_topic = bool(self._cue("turn").match(sentence.text))
        scene.hands_over = bool(self._cue("hands_over").search(sentence.text))
        previous: tuple[Mention, Entity] | None = None
        for mention in sentence.mentions:
            entity = self._meant(reading, mention)
            if entity is None:
                continue
            if previous and self._describes(sentence, previous[0], mention):
                entity = self._merged(reading, previous[1], entity, mention)
            elif mention is sentence.subject:
                scene.subject = entity
            elif scene.subject and self._is_predicate(sentence, mention):
                scene.subject.is_a(mention.noun, self._language)
                continue
            elif entity.kind or (entity.name and not entity.is_general) or entity.plural:
                scene.others.append(entity)
            if self._cue("contrast").search(sentence.before(mention)[-40:]):
                reading.contrasted.append(entity)
            reading.met.append(entity)
            previous = mention, entity
        if scene.subject:
            scene.others = [e for e in scene.others if not self._only_compared(reading, e)]
            is_open = scene.subject.kind is None and not scene.subject.is_thing
            if is_open and self._is_personal(sentence, sentence.subject):
                scene.subject.kind = PERSON
            elif is_open and self._is_a_things(sentence, sentence.subject):
                scene.subject.is_thing = True
        if not reading.has_a_name and self._cue("leans_on_context").search(sentence.text):
            reading.unknown = True

    def _only_compared(self, reading: _Reading, entity: Entity) -> bool:
        """After "Unlike X, Y is ...", the talk is of Y."""
        opens = self._cue("contrast_word").match(reading.sentence.text)
        return bool(opens) and entity in reading.contrasted[:1]

    def _meant(self, reading: _Reading, mention: Mention) -> Entity | None:
        sentence, language = reading.sentence, self._language
        if place := talk.table(language, "of_two").get(sentence.said(mention).lower()):
            pair = self._focus.pair() if len(reading.met) < 2 else []
            return self._put(reading, mention, pair[place - 1] if pair else None)
        if mention.is_pronoun:
            return self._pronoun(reading, mention)
        if mention.opening.tag is Tag.POSSESSIVE:
            return self._possessed(reading, mention)
        if owner := mention.owner:
            kind = talk.groups(language, "nouns").get(mention.noun)
            whose = self._meant(reading, owner) if not owner.is_named or not kind else None
            if whose and whose.name and not whose.is_general and not kind:
                return whose
        if not mention.is_named and (found := self._definite(reading, mention)):
            return found
        return self._cast.entity(sentence, mention)

    def _pronoun(self, reading: _Reading, mention: Mention) -> Entity | None:
        sentence, word = reading.sentence, mention.opening.word
        is_subject = mention is sentence.subject
        pronoun = _pronouns(self._language).get(word)
        if self._cue("empty_pronoun").match(sentence.text, mention.span[0]):
            return None
        if pronoun is None:
            points = word in talk.word_list(self._language, "words.pointing")
            reading.unknown |= is_subject and points
            return None
        if pronoun.person is None and self._is_personal(sentence, mention):
            pronoun = replace(pronoun, person=True)
        elif pronoun.person is None and self._is_a_things(sentence, mention):
            pronoun = replace(pronoun, person=False)
        inside = [e for e in reading.met if pronoun.fits(e) and e not in reading.contrasted]
        if not is_subject:
            following = sentence.following(mention)
            is_object = following is None or following.tag not in FINITE
            is_owned = sentence.subject and sentence.subject.owner and sentence.subject.is_named
            if is_object and len(reading.met) == 1 and not (is_owned and pronoun.person):
                # "Quill designed it" is never Quill.
                return self._put(reading, mention, self._sought(pronoun, reading.met))
            if reading.met or sentence.subject:
                return self._in_an_opening(reading, mention, pronoun)
        if reading.met and sentence.tokens[mention.first - 1].tag is Tag.SUBORDINATOR:
            # "... while she slept" follows a main clause, though its verb was not recognised.
            reading.unknown |= not reading.has_a_name
            return None
        outside = self._sought(pronoun, reading.contrasted)
        inside = [e for e in inside if e.kind != PLACE and (e.kind or not e.is_general)]
        if inside and outside not in inside:
            if outside is None and len(inside) == 1 and inside[0].name:
                return inside[0]
            if outside is None or any(e.kind in (None, outside.kind) and e.name for e in inside):
                outside = None
        return self._put(reading, mention, outside, pronoun)

    def _in_an_opening(
        self, reading: _Reading, mention: Mention, pronoun: Pronoun
    ) -> Entity | None:
        """In "When it opened, X was ..." it is X; in "When it opened, traffic fell" it is not."""
        subject = reading.sentence.subject
        if reading.met or subject is None or subject.is_named or subject.is_pronoun:
            return None
        if subject.first < mention.first or subject.noun in talk.groups(self._language, "nouns"):
            return None
        return self._put(reading, mention, self._sought(pronoun, []))

    def _possessed(self, reading: _Reading, mention: Mention) -> Entity | None:
        sentence, opening = reading.sentence, mention.opening
        thing = self._cast.entity(sentence, mention)
        pronoun = _pronouns(self._language).get(opening.word)
        subject = sentence.subject
        is_subject = mention is subject
        looks_ahead = subject and subject.first > mention.first and (
            subject.is_named or subject.is_pronoun
        )  # fmt: skip
        if pronoun is None or looks_ahead or any(map(pronoun.fits, reading.met)):
            return replace(thing, name=None) if not mention.is_named else thing
        # "Quill designed its towers" looks further back. Any other noun may be the owner.
        is_anothers = pronoun.person is False and [e.kind for e in reading.met] == [PERSON]
        if reading.met and not is_subject and not is_anothers:
            reading.unknown |= not reading.has_a_name
            return thing
        owner = self._sought(pronoun, reading.contrasted)
        if owner is None or owner.name is None:
            is_named_next = self._cue("apposition").match(sentence.after(mention))
            reading.unknown |= not (mention.is_named or is_named_next)
            return thing
        words = talk.text_at(self._language, "subjects.possession").format(
            owner=owner.name,
            article=pronoun.article,
            thing=sentence.text[opening.end : mention.span[1]].strip(),
        )
        reading.edits.append((*mention.span, words, Resolved(said=opening.text, meant=owner.name)))
        if thing.kind or mention.is_named:
            reading.scene.others.append(owner)
            names = [token for token in mention.tokens if token.tag is Tag.NAME]
            thing.name = sentence.text[names[0].start : names[-1].end] if names else words
            return thing
        return owner

    def _definite(self, reading: _Reading, mention: Mention) -> Entity | None:
        """What "the bridge", "this firm" or "the main span" is, if it leans on what came before."""
        sentence, language, noun = reading.sentence, self._language, mention.noun
        is_subject = mention is sentence.subject or mention.first == 0
        is_this = mention.opening.word in talk.word_list(language, "words.this")
        is_the = mention.opening.word in talk.word_list(language, "words.the")
        has_a_name = any(other.is_named for other in sentence.mentions)
        if self._cue("one_of_a_kind").match(sentence.said(mention)):
            return None
        if self._cue("another").match(sentence.text, mention.span[0]):
            reading.unknown |= is_subject
            return Entity(None, is_thing=False) if is_subject else None
        if mention.owner or self._cue("narrowed").match(sentence.after(mention)):
            return None
        if is_subject and not is_this and _is_named_before_its_verb(sentence, mention):
            return None
        kind = talk.groups(language, "nouns").get(noun)
        noun = talk.groups(language, "same_nouns").get(noun, noun)
        says_which = any(token.tag is Tag.NOUN for token in mention.tokens[1:-1])
        if kind and (is_the or is_this):
            found = self._focus.noun(noun, kind, reading.met)
            # With nothing to lean on, "the measles vaccine" and "the orrin dam" say which.
            stands_alone = is_the and says_which and not (found and found.name)
            was_met = any(noun in e.nouns for e in reading.met if e not in reading.contrasted)
            if stands_alone or was_met:
                return None
            is_bare = _is_bare(mention, language)
            if is_bare and found and found.name and (is_subject or noun in found.nouns):
                found.is_a(mention.noun, language)
                return self._put(reading, mention, found)
            reading.unknown |= is_this or not has_a_name or (is_subject and not reading.met)
        elif is_subject and noun in talk.word_list(language, "words.parts"):
            # "The polar bear population" says whose it is.
            if (is_the and not says_which) or len(mention.tokens) == 1:
                return self._part(reading, mention)
        elif is_subject and is_this:
            reading.unknown = True
        elif is_subject and is_the and not has_a_name:
            reading.unknown |= bool(self._cue("one_event").match(sentence.after(mention)))
        return None

    def _part(self, reading: _Reading, mention: Mention) -> Entity | None:
        owner = self._focus.owner() if not reading.met else None
        if owner is None or owner.name is None:
            reading.unknown |= not any(other.is_named for other in reading.sentence.mentions)
            return None
        said = reading.sentence.said(mention)
        words = talk.text_at(self._language, "subjects.part").format(thing=said, owner=owner.name)
        reading.edits.append((*mention.span, words, Resolved(said=said, meant=words)))
        return owner

    def _sought(self, pronoun: Pronoun, apart_from: list[Entity]) -> Entity | None:
        return self._focus.pronoun(pronoun, apart_from)

    def _put(
        self,
        reading: _Reading,
        mention: Mention,
        entity: Entity | None,
        pronoun: Pronoun | None = None,
    ) -> Entity:
        """Puts in the name. What stays unknown is remembered, so no later pronoun skips it."""
        if entity is None or entity.name is None:
            reading.unknown = True
            pronoun = pronoun or Pronoun()
            return Entity(
                None,
                kind=PERSON if pronoun.person else None,
                gender=pronoun.gender,
                plural=pronoun.plural,
                is_thing=pronoun.person is False,
            )
        if pronoun:
            entity.gender = entity.gender or pronoun.gender
            entity.kind = PERSON if pronoun.person else entity.kind
            entity.is_thing |= pronoun.person is False
        (start, end), words = mention.span, entity.name
        for short, full in talk.table(self._language, "short_verbs").items():
            if verb := re.match(short, reading.sentence.after(mention)):
                end, words = end + verb.end(), f"{words} {full}"
                break
        said = Resolved(said=reading.sentence.said(mention), meant=entity.name)
        reading.edits.append((start, end, words, said))
        return entity

    def _describes(self, sentence: Parse, first: Mention, second: Mention) -> bool:
        """Two phrases for one thing: "her successor, Edric," and "Harlow, a steel firm,"."""
        between = sentence.text[first.span[1] : second.span[0]].strip()
        common, name = (second, first) if first.is_named and not first.owner else (first, second)
        is_a_noun = common.noun in talk.groups(self._language, "nouns")
        is_closed = self._cue("ends_an_aside_raw").match(sentence.after(second))
        if second is sentence.subject:
            return False
        is_pair = between == "," and name.is_named and is_a_noun and bool(is_closed)
        return is_pair and (common.opening.tag is not Tag.NAME or bool(common.owner)) and (
            common is first or not common.is_named or bool(common.owner)
        )  # fmt: skip

    def _merged(self, reading: _Reading, first: Entity, second: Entity, mention: Mention) -> Entity:
        is_the_name = mention.is_named and not mention.owner
        kept, dropped = (second, first) if is_the_name else (first, second)
        for noun in dropped.nouns:
            kept.is_a(noun, self._language)
        scene = reading.scene
        scene.subject = kept if scene.subject is dropped else scene.subject
        scene.others = [kept if entity is dropped else entity for entity in scene.others]
        return kept

    def _is_predicate(self, sentence: Parse, mention: Mention) -> bool:
        """In "X is a dam", the dam is X."""
        subject = sentence.subject
        if subject is None or (mention.opening.tag is Tag.NAME and not mention.noun):
            return False
        return bool(self._cue("is_raw").fullmatch(sentence.text[subject.span[1] : mention.span[0]]))

    def _is_personal(self, sentence: Parse, mention: Mention | None) -> bool:
        return bool(mention and self._cue("person_does").match(sentence.after(mention).lstrip()))

    def _is_a_things(self, sentence: Parse, mention: Mention | None) -> bool:
        return bool(mention and self._cue("thing_does").match(sentence.after(mention).lstrip()))

    def _cue(self, name: str) -> re.Pattern[str]:
        return talk.cue(self._language, f"subjects.{name}")


def _is_bare(mention: Mention, language: str) -> bool:
    idle = talk.word_list(language, "words.idle_modifiers")
    return all(token.word in idle for token in mention.tokens[1:-1])


def _is_named_before_its_verb(sentence: Parse, mention: Mention) -> bool:
    """ "The poem by Ada Quill" and "the film the quiet year" say which one they mean."""
    rest = list(takewhile(lambda token: token.tag not in FINITE, sentence.tokens[mention.stop :]))
    if not rest or rest[0].tag is Tag.MARK:
        return False
    return rest[0].tag is Tag.ARTICLE or any(token.tag is Tag.NAME for token in rest)


@cache
def _pronouns(language: str) -> dict[str, Pronoun]:
    return {word: Pronoun(**traits) for word, traits in talk.table(language, "pronouns").items()}
