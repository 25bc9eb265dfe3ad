"""What a pronoun or a phrase like "the bridge" can mean at one point of a text.

Where two things fit, the answer is None: a wrong subject would earn a wrong colour.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from claimline.engines.local.entities import PERSON, PLACE, Entity

# How many sentences back each may reach. A noun says more than a pronoun, so it reaches further.
_PRONOUN_REACH = 3
_NOUN_REACH = 8
# Their names seldom say what they are, as "the Orrin Bridge" does.
_NAMED_FREELY = frozenset({"organisation", "work", PLACE, PERSON})


@dataclass(frozen=True)
class Pronoun:
    person: bool | None = None
    gender: str | None = None
    plural: bool = False
    article: str = ""
    """Of a possessive, in a language that says "the span of X"."""

    def fits(self, entity: Entity) -> bool:
        if entity.plural != self.plural and not (self.plural and entity.kind == "organisation"):
            return False
        if self.person is not None and (entity.is_thing if self.person else entity.kind == PERSON):
            return False
        return None in (self.gender, entity.gender) or self.gender == entity.gender


@dataclass
class Scene:
    """What one sentence put before the listener."""

    subject: Entity | None = None
    others: list[Entity] = field(default_factory=list)
    is_new_topic: bool = False
    hands_over: bool = False
    """It brought in someone who may take the story on: "was succeeded by"."""

    @property
    def everyone(self) -> list[Entity]:
        return list(dict.fromkeys([self.subject, *self.others] if self.subject else self.others))


class Focus:
    def __init__(self, title: Entity | None) -> None:
        self._title = title
        self._scenes: deque[Scene] = deque(maxlen=_NOUN_REACH)

    def add(self, scene: Scene) -> None:
        self._scenes.append(scene)

    def clear(self) -> None:
        self._scenes.clear()

    def pronoun(self, pronoun: Pronoun, apart_from: list[Entity]) -> Entity | None:
        def fits(entity: Entity) -> bool:
            return pronoun.fits(entity) and entity not in apart_from

        if self._title and fits(self._title) and self._stands(self._title, fits):
            return self._title
        scenes = list(reversed(self._scenes))[:_PRONOUN_REACH]
        for age, scene in enumerate(scenes):
            fitting = [entity for entity in scene.everyone if fits(entity)]
            if scene.subject in fitting:
                return _unrivalled(fitting, pronoun)
            if fitting:
                return self._sole(fitting, scenes[age + 1 :], fits)
            if scene.is_new_topic and not any(e in apart_from for e in scene.everyone):
                return None
        return None

    def noun(self, noun: str, kind: str, apart_from: list[Entity]) -> Entity | None:
        """What "the bridge" means: the last bridge, unless something since may be one too."""
        for age, scene in enumerate(reversed(self._scenes)):
            present = [entity for entity in scene.everyone if entity not in apart_from]
            same = [entity for entity in present if noun in entity.nouns]
            subject = scene.subject if scene.subject in present else None
            if subject and subject not in same and _may_be(subject, kind):
                is_likely = subject.is_thing or scene.is_new_topic or subject.kind == kind
                if is_likely or not (self._title and noun in self._title.nouns):
                    is_plain = not same and age < _PRONOUN_REACH and not subject.nouns
                    is_it = is_likely and is_plain and _could_be_called(subject, kind)
                    return subject if is_it else None
            if same:
                return same[0] if len(same) == 1 else None
            if scene.is_new_topic and present == scene.everyone:
                return None
        title = self._title
        if title is None or title in apart_from:
            return None
        is_open = title.kind is None and (title.is_thing or kind in _NAMED_FREELY - {PERSON, PLACE})
        return title if noun in title.nouns or (is_open and _may_be(title, kind)) else None

    def pair(self) -> list[Entity]:
        """The two that "the former" and "the latter" choose between."""
        named = [e for e in self._scenes[-1].everyone if e.name] if self._scenes else []
        named = [entity for entity in named if not entity.is_general]
        alike = [entity for entity in named if entity.kind == named[0].kind]
        return next((found for found in (named, alike) if len(found) == 2), [])

    def owner(self) -> Entity | None:
        """Whose "main span" or "population" it is."""
        found = self.pronoun(Pronoun(), [])
        return found if found and not found.is_general else None

    def _stands(self, title: Entity, fits: Callable[[Entity], bool]) -> bool:
        """A page is about its title until something else that fits takes the stage."""
        for age, scene in enumerate(reversed(self._scenes)):
            rivals = [e for e in scene.everyone if e is not title and fits(e)]
            named = [entity for entity in rivals if entity.name and not entity.is_general]
            alike = [
                e for e in named if e.kind == title.kind or (title.kind is None and e.is_thing)
            ]
            if age == 0 and scene.subject is title:
                is_twin = title.kind != PERSON and any(e.nouns & title.nouns for e in named)
                return not (is_twin or (scene.hands_over and rivals))
            if scene.subject is title:
                return True
            if scene.subject in (named if age else rivals) or (age == 0 and alike):
                return False
        return True

    def _sole(
        self, fitting: list[Entity], earlier: list[Scene], fits: Callable[[Entity], bool]
    ) -> Entity | None:
        """One that was only mentioned in passing does not displace the subject before it."""
        standing = next((s.subject for s in earlier if s.subject and fits(s.subject)), None)
        if standing and standing not in fitting:
            return standing if all(_is_unlike(other, standing) for other in fitting) else None
        named = [entity for entity in fitting if entity.kind != PLACE] or fitting
        return named[0] if len(named) == 1 else None


def _unrivalled(fitting: list[Entity], pronoun: Pronoun) -> Entity | None:
    """The subject carries on, unless the same sentence brought in another of its kind."""
    subject, *others = fitting
    if pronoun.person:
        return None if others else subject
    if pronoun.person is None and len({e.kind == PERSON for e in fitting if e.name}) > 1:
        return subject if all(other.kind == PLACE for other in others) else None
    if subject.kind is None and not subject.is_thing and not subject.is_general:
        # A bare name may be a person's: "Quill built the Orrin Dam. It ..."
        others = [other for other in others if other.kind != PLACE]
        return None if any(other.kind or other.name for other in others) else subject
    return subject if all(_is_unlike(other, subject) for other in others) else None


def _is_unlike(other: Entity, subject: Entity) -> bool:
    if other.kind is None:
        return other.name is None
    if subject.kind is None:
        return other.kind == PLACE
    return other.kind != subject.kind


def _may_be(entity: Entity, kind: str) -> bool:
    if entity.kind is not None or entity.is_general or entity.name is None:
        return entity.kind == kind
    return not (kind == PERSON and entity.is_thing)


def _could_be_called(entity: Entity, kind: str) -> bool:
    return kind in _NAMED_FREELY or entity.is_thing
