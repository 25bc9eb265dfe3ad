"""On-screen text leaves out what the picture shows: "opened in 1896" is said of the topic."""

from claimline.engines.local import talk
from claimline.engines.local.tagging import Tag, tagged

_AFTER_A_VERB = (Tag.PREPOSITION, Tag.NUMBER)


def with_a_subject(text: str, language: str) -> str:
    """Make a sentence of an on-screen fragment by adding "It" or "It was".

    Any other text is unchanged.
    """
    if language != "en" or len(text.split()) < 2:
        return text
    lowered = text.lower() if text.isupper() else text[0].lower() + text[1:]
    lowered = lowered.rstrip(".") + "."
    if talk.cue(language, "shown.measure").fullmatch(lowered):
        return f"It is {lowered}"
    if talk.cue(language, "shown.active").match(lowered):
        return f"It {lowered}"
    _, _, verb, after, *_ = tagged(f"It was {lowered}", language)
    return f"It was {lowered}" if verb.tag is Tag.PAST and after.tag in _AFTER_A_VERB else text
