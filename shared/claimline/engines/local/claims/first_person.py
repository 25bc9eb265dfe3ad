"""“I” and “my”, put in the speaker's name. What cannot be rewritten safely is left as it was."""

import re

from claimline.engines.local import talk
from claimline.engines.local.tagging import Tag, usual_tag, without_titles
from claimline.method.report.passage import Resolved
from claimline.method.report.speakers import is_numbered

# In "She said: I won", the word is not the speaker's.
_QUOTES_SOMEONE = re.compile(r'["“«:]')
_NEXT_WORD = re.compile(r"\s*(?:\w+ly |never |always |also |still |just )?(\w+(?:'t)?)")


def name_of_speaker(label: str | None, language: str) -> str | None:
    """Return the person's name in a transcript's speaker label, or None for a label such as "Host"
    or "Speaker 2".
    """
    if not label or is_numbered(label) or talk.cue(language, "wording.role").fullmatch(label):
        return None
    return label.title() if label.isupper() else label


def in_the_speakers_name(
    text: str, speaker: str | None, language: str
) -> tuple[str, tuple[Resolved, ...]]:
    """Replace "I" and "my" in a text with the speaker's name, and return it with the replacements
    made.
    """
    name = name_of_speaker(speaker, language)
    reports = talk.cue(language, "wording.reported_speech").search(text)
    if name is None or reports or _QUOTES_SOMEONE.search(text):
        return text, ()
    plain = without_titles(text, language)
    forms = talk.table(language, "first_person")
    pattern = "|".join(f"({form})" for form in forms) or "(?!)"
    resolved: list[Resolved] = []
    for found in reversed(list(re.finditer(rf"(?<![\w'])(?:{pattern})(?![\w'])", plain, re.I))):
        form = next(form for form in forms if re.fullmatch(form, found[0], re.I))
        said, rest = text[found.start() : found.end()], text[found.end() :]
        meant = re.sub(form, forms[form], said, count=1, flags=re.I).replace("{name}", name)
        if meant == name and said.lower() != "me" and (agreeing := _third_person(rest, language)):
            rest = agreeing
        text = text[: found.start()] + meant + rest
        resolved.insert(0, Resolved(said=said, meant=meant))
    if not resolved:
        return text, ()
    return talk.contracted(text[0].upper() + text[1:], language), tuple(dict.fromkeys(resolved))


def _third_person(rest: str, language: str) -> str | None:
    """Put the verb that follows "I" in the third person ("run" to "runs"), or return None if it
    needs no change.
    """
    verb = _NEXT_WORD.match(rest)
    if verb is None:
        return None
    word = talk.table(language, "third_person").get(verb[1])
    if word is None and usual_tag(verb[1], language) in (Tag.VERB, Tag.NOUN):
        if verb[1] in talk.word_list(language, "wording.same_in_the_past"):
            return None
        stem = re.sub(r"(?<=[^aeiou])y$", "ie", verb[1])
        word = stem + ("es" if re.search(r"(?:[sxzo]|[cs]h)$", stem) else "s")
    return word and rest[: verb.start(1)] + word + rest[verb.end(1) :]
