"""Sentences that name a topic and say nothing of it: "Now, New York."."""

import re

from claimline.engines.local import talk
from claimline.engines.local.mentions import Parse, parse
from claimline.engines.local.tagging import FINITE, Tag, is_a_common_word, usual_tag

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


def names_a_subject(heading: str, language: str) -> bool:
    """Headings are capitalised whatever they say, so "Fun Facts" looks like a name."""
    if not announces_a_topic(heading, language):
        return False
    words, things = re.findall(r"\w+", heading.lower()), talk.groups(language, "nouns")
    if any(usual_tag(word, language) in (Tag.RELATIVE, Tag.AUXILIARY) for word in words):
        return False
    parts = talk.word_list(language, "shown.parts_of_a_script")
    rare = (word not in parts and not is_a_common_word(word, language) for word in words)
    return any(rare) or (len(words) > 1 and any(word in things for word in words))
