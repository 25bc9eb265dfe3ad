"""A claim, and a source's sentence, each taken apart so that code can compare them."""

import re
from dataclasses import dataclass
from functools import cached_property

from claimline.engines.local import talk
from claimline.engines.local.judge.names import Name, kinds_in, name_in, words_of
from claimline.engines.local.mentions import Parse, parse
from claimline.engines.local.quantities import Quantity, quantities
from claimline.engines.local.subjects import SubjectTracker
from claimline.engines.local.tagging import FINITE, Tag, is_a_common_word
from claimline.engines.local.terms import terms
from claimline.method.constants import RECEIPT_MAX_CHARS, RECEIPT_MAX_SENTENCES
from claimline.method.text import sentence_spans, sentences
from claimline.ports.engine import NumberedDocument, SentenceInContext

_SITE_NAME = re.compile(r" [-–—|·] .*")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_TOPIC_WORDS = 8


@dataclass(frozen=True)
class Sentence:
    text: str
    """With names put for its pronouns."""
    language: str
    subject: Name
    """Empty for a general statement."""
    unknown_subject: bool
    kinds: frozenset[str]
    """What its subject is said to be, in English: the bridge of "le pont de Marrow"."""

    @cached_property
    def terms(self) -> list[str]:
        """Figures are compared by value, so the words that spell them are left out."""
        text = self.text
        for figure in reversed(self.figures):
            text = f"{text[: figure.span[0]]}#{text[figure.span[1] :]}"
        return terms(text, self.language)

    @cached_property
    def figures(self) -> list[Quantity]:
        return quantities(self.text, self.language)

    @cached_property
    def words(self) -> Name:
        return words_of(self.text, self.language)

    @cached_property
    def parsed(self) -> Parse:
        return parse(self.text, self.language)

    @cached_property
    def names(self) -> list[Name]:
        mentions = [m for each in self.parsed.mentions for m in (each, each.owner) if m]
        said = (self.parsed.said(m) for m in mentions if m.is_named and not m.owner)
        found = (name_in(phrase, self.language) for phrase in said)
        return [name for name in dict.fromkeys((self.subject, *found)) if name]

    @cached_property
    def may_be_general(self) -> bool:
        """Its subject may be no name at all: "CO2", "Clouds" or "the Earth"."""
        subject = self.parsed.subject
        capitals = [t.text for t in subject.tokens if t.tag is Tag.NAME] if subject else []
        return len(capitals) == 1 and (
            capitals[0].isupper() or is_a_common_word(capitals[0], self.language)
        )

    @cached_property
    def subject_terms(self) -> list[str]:
        """Of the words before the main verb, named or not."""
        subject = self.parsed.subject
        return terms(self.parsed.said(subject), self.language) if subject else []


def read_claim(text: str, language: str) -> Sentence:
    read = SubjectTracker(language).read(text)
    subject = read.subject or ""
    return Sentence(
        text, language, name_in(subject, language), read.unknown, kinds_in(subject, language)
    )


@dataclass(frozen=True)
class SourceSentence(Sentence):
    as_written: str
    receipt: str
    """With the sentence that names its subject, where that stands just before."""
    before: tuple[str, ...]
    after: tuple[str, ...]
    earlier_subject: Name
    """What its paragraph was last about."""
    topic: str
    """The page's title, if that only names something. A headline is a claim of its own."""
    document: NumberedDocument

    @cached_property
    def topic_name(self) -> Name:
        return words_of(_QUALIFIER.sub("", self.topic), self.language)

    @cached_property
    def topic_terms(self) -> frozenset[str]:
        return frozenset(terms(self.topic, self.language))

    @cached_property
    def terms_with_topic(self) -> set[str]:
        return {*self.terms, *self.topic_terms}

    @cached_property
    def title_words(self) -> Name:
        return words_of(self.document.title, self.language)


def read_source(
    sentence: SentenceInContext, document: NumberedDocument, language: str
) -> SourceSentence:
    tracker = SubjectTracker(language, document.title)
    spans = list(sentence_spans(sentence.before))
    paragraph = sentence.before.rfind("\n")
    earlier, named_at = "", {}
    for start, end in spans:
        before = tracker.read(sentence.before[start:end])
        if start > paragraph and before.subject:
            earlier = before.subject
            if not before.resolved:
                named_at[before.subject] = start
    read = tracker.read(sentence.text)
    receipt = sentence.text
    if read.resolved and (start := named_at.get(read.subject or "", -1)) >= 0:
        run = sentence.before[start:] + sentence.text
        if len(run) <= RECEIPT_MAX_CHARS and len(sentences(run)) <= RECEIPT_MAX_SENTENCES:
            receipt = run
    return SourceSentence(
        text=read.text,
        language=language,
        subject=name_in(read.subject or "", language),
        unknown_subject=read.unknown,
        kinds=kinds_in(read.subject or "", language),
        as_written=sentence.text,
        receipt=receipt,
        before=tuple(sentence.before[start:end] for start, end in spans),
        after=tuple(sentences(sentence.after)),
        earlier_subject=name_in(earlier, language),
        topic=_topic(document.title, language),
        document=document,
    )


def every_sentence(document: NumberedDocument) -> list[SentenceInContext]:
    return [
        SentenceInContext(before=excerpt[:start], text=excerpt[start:end], after=excerpt[end:])
        for excerpt in document.excerpts
        for start, end in sentence_spans(excerpt)
    ]


def _topic(title: str, language: str) -> str:
    title = _SITE_NAME.sub("", title).strip()
    if len(title.split()) > _TOPIC_WORDS or "?" in title or not talk.is_known(language):
        return ""
    says_something = any(
        t.tag in FINITE and t.text.islower() for t in parse(title, language).tokens
    )
    return "" if says_something else title
