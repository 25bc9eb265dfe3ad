"""Sentences that name a topic and say nothing of it: "Now, New York."."""

from claimline.engines.local import talk
from claimline.engines.local.mentions import Parse, parse
from claimline.engines.local.tagging import FINITE, Tag

_LONGEST_HEADING = 6


def announces_a_topic(sentence: str, language: str) -> bool:
    return talk.is_known(language) and topic_of(parse(sentence, language), language) is not None


def topic_of(sentence: Parse, language: str) -> Parse | None:
    """The words that name the new topic, if that is all the sentence does."""
    lead = talk.cue(language, "subjects.turn").match(sentence.text)
    rest = [token for token in sentence.tokens if not lead or token.start >= lead.end()]
    if any(token.tag in FINITE for token in rest):
        return None
    if lead:
        return parse(sentence.text[lead.end() :].strip(), language)
    words = [token for token in rest if token.tag is not Tag.MARK]
    if not any(mention.is_named for mention in sentence.mentions):
        return None
    # An unlisted noun may be a verb that the tagger did not know: "Marlow exports tin."
    nouns = talk.groups(language, "nouns")
    says_more = any(
        t.tag is Tag.NUMBER or (t.tag is Tag.NOUN and t.word not in nouns) for t in words
    )
    return None if says_more or len(words) > _LONGEST_HEADING else sentence
