"""Whether a source's sentence is about the claim's subject."""

from typing import Literal

from claimline.engines.local.judge.cues import cue
from claimline.engines.local.judge.names import Name, are_the_same, is_among, look_alike
from claimline.engines.local.judge.sentences import Sentence, SourceSentence

Relation = Literal[
    # The two have one subject.
    "same",
    # The sentence names it, or its page does, but speaks first of something else.
    "related",
    # It gives to another a place that only one can have: the author, the capital, the first.
    "other_holder",
    # The claim is about no named thing, and the sentence is about none that would narrow it.
    "general",
    # The claim is about no named thing, but mentions one that the sentence does not.
    "unmatched",
    # It stands on the subject's own page, and speaks of someone unknown or of something unlike.
    "aside",
    "other",
]


def relation(claim: Sentence, source: SourceSentence) -> Relation:
    names = _Names(claim, source)
    if names.has_a_look_alike():
        return "other"
    is_known = not source.unknown_subject or _speaks_of_it_anyway(claim, source, names)
    is_its_page = names.same(claim.subject, source.topic_name) or names.in_claim(source.topic_name)
    if not is_known and is_its_page and _nothing_outranks_the_title(source, names):
        return "related"
    found = _by_names(claim, source, names) if is_known else "other"
    return "aside" if found == "other" and is_its_page else found


def _nothing_outranks_the_title(source: SourceSentence, names: "_Names") -> bool:
    return all(
        not name or names.same(name, source.topic_name) or names.among(name, source.title_words)
        for name in (source.subject, source.earlier_subject)
    )


def _by_names(claim: Sentence, source: SourceSentence, names: "_Names") -> Relation:
    if not claim.subject:
        return _without_a_named_subject(claim, source, names)
    if names.same(claim.subject, source.subject):
        return "same"
    if names.in_source(claim.subject):
        return "related"
    is_our_page = names.same(claim.subject, source.topic_name) or names.among(
        claim.subject, source.title_words
    )
    if is_our_page and (not source.subject or names.in_claim(source.subject)):
        return "related"
    if _has_one_holder(claim, source, names):
        return "other_holder"
    # A page that the claim names in passing may call the claim's subject something else.
    if names.in_claim(source.topic_name) and (not source.subject or names.in_claim(source.subject)):
        return "other" if _is_a_stranger(claim, source, names) else "related"
    is_nameless = not source.topic_name and (not source.subject or source.may_be_general)
    return "general" if claim.may_be_general and is_nameless else "other"


class _Names:
    def __init__(self, claim: Sentence, source: SourceSentence) -> None:
        self._claim, self._source = claim, source
        self.translated = claim.language != source.language

    def same(self, ours: Name, theirs: Name) -> bool:
        return are_the_same(ours, theirs, translated=self.translated)

    def among(self, name: Name, words: Name) -> bool:
        return is_among(name, words, translated=self.translated)

    def in_source(self, name: Name) -> bool:
        source = self._source
        return self.among(name, source.words) or any(self.same(name, n) for n in source.names)

    def in_claim(self, name: Name) -> bool:
        claim = self._claim
        return self.among(name, claim.words) or any(self.same(n, name) for n in claim.names)

    def has_a_look_alike(self) -> bool:
        """The sentence outranks the one before, and that outranks the title."""
        source = self._source
        if self._claim.kinds and source.kinds and self._claim.kinds.isdisjoint(source.kinds):
            return not any(self.same(name, source.subject) for name in self._claim.names[1:])
        theirs = source.subject
        if not theirs and not any(map(self.in_source, self._claim.names)):
            theirs = source.earlier_subject or source.topic_name
        if not theirs or (self.in_claim(theirs) and theirs != source.subject):
            return False
        ours = [self._claim.subject] if self._claim.subject else self._claim.names
        if any(self.same(name, theirs) for name in self._claim.names):
            return False
        return not self.among(theirs, self._claim.words) and any(
            look_alike(name, theirs) for name in ours
        )


def _speaks_of_it_anyway(claim: Sentence, source: SourceSentence, names: _Names) -> bool:
    """Something else in the sentence is unresolved, but it names what the claim is about."""
    if claim.subject and not claim.may_be_general:
        return names.same(claim.subject, source.subject)
    return bool(claim.subject_terms) and set(claim.subject_terms) <= set(source.terms)


def _without_a_named_subject(claim: Sentence, source: SourceSentence, names: _Names) -> Relation:
    """In captions with no capitals, it is the source that shows which words are a name."""
    if source.subject and names.in_claim(source.subject):
        return "same"
    on_the_page = names.in_claim(source.topic_name)
    if on_the_page and not source.subject:
        return "related"
    if claim.names:
        found = any(names.in_source(n) or names.among(n, source.title_words) for n in claim.names)
        return "related" if found else "other" if source.topic_name else "unmatched"
    if source.subject and not names.translated and source.subject[-1] in claim.words:
        return "other"
    return "related" if source.subject or on_the_page else "general"


def _has_one_holder(claim: Sentence, source: SourceSentence, names: _Names) -> bool:
    held = [name for name in claim.names if name != claim.subject]
    return (
        bool(cue(claim.language, "one_holder").search(claim.text))
        and bool(held)
        and all(names.in_source(n) or names.same(n, source.topic_name) for n in held)
    )


def _is_a_stranger(claim: Sentence, source: SourceSentence, names: _Names) -> bool:
    """Nothing on the page, as far as we have read it, names the claim's subject."""
    return not any(word in source.words + source.title_words for word in claim.subject)
