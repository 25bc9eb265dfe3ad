"""Slips that the speaker puts right: "in 1984, sorry, 1974". A slip is never the claim."""

import re

from claimline.engines.local import talk
from claimline.figures.quantities import Quantity, quantities
from claimline.language.terms import names, terms

_NAME = r"[A-ZÀ-Ý][\w'-]*(?: [A-ZÀ-Ý][\w'-]*){0,4}"
_LAST_NAME = re.compile(f"{_NAME}$")
_WORDS_IN_A_REPAIR = 3


def corrected(spoken: str, language: str = "en") -> str | None:
    """Apply a speaker's self-corrections ("in 1984, sorry, 1974") to a sentence, or return None if
    one is unclear.
    """
    text, at = spoken.replace("’", "'"), 0
    while marker := _cue(language, "marker_raw").search(text, at):
        before, after = text[: marker.start()], text[marker.end() :]
        at = marker.end()
        if not (terms(before, language) or quantities(before, language)) or _cue(
            language, "only_hesitates_raw"
        ).match(marker.group()):
            continue
        if repaired := _repaired(before, marker.group(), after, language):
            text, at = repaired, 0
        elif _withdraws(before, marker.group(), after, language):
            return None
    return text


def corrects(following: str, spoken: str, language: str = "en") -> bool:
    """Return whether the sentence `following` only corrects or withdraws `spoken`, as "Sorry, 1974"
    does.
    """
    following = following.replace("’", "'")
    marker = _cue(language, "marker_raw").match(following)
    if marker is None or _cue(language, "only_hesitates_raw").match(marker.group()):
        return False
    after = following[marker.end() :]
    if _repaired(spoken.rstrip(".!… "), f". {marker.group()}", after, language):
        return True
    if not (
        _cue(language, "apology").search(marker.group())
        or _offers_another_figure(marker.group(), after, language)
    ):
        return False
    alike = set(terms(after, language)) & set(terms(spoken, language))
    return bool(not after or alike or quantities(after, language) or names(f"x {after}", language))


def _offers_another_figure(marker: str, after: str, language: str) -> bool:
    """Return whether a correction gives a new figure, as in "Actually, it opened in 1974"."""
    return bool(
        _cue(language, "before_a_figure").search(marker) and quantities(after, language)
    ) and (bool(_cue(language, "points_back").match(after)))


def _repaired(before: str, marker: str, after: str, language: str) -> str | None:
    restart = _cue(language, "restart_raw").match(after)
    after = after[restart.end() :] if restart else after
    return _with_new_figure(before, marker, after, language) or _with_new_name(
        before, marker, after, language
    )


def _with_new_figure(before: str, marker: str, after: str, language: str) -> str | None:
    new = next((figure for figure in quantities(after, language) if figure.span[0] == 0), None)
    if new is None:
        return None
    figures = quantities(before, language)
    alike = [figure for figure in figures if figure.measure == new.measure]
    if new.measure == "count":
        alike = alike or figures
    adjoining = [figure for figure in alike if figure.span[1] == len(before)]
    if len(adjoining or alike) != 1:
        return None
    [old] = adjoining or alike
    between, rest = before[old.span[1] :], after[new.span[1] :]
    said_again = bool(between) and rest.startswith(between)
    rest = rest.removeprefix(between)
    if not (
        _cue(language, "clause_ends_raw").match(rest)
        or ((adjoining or said_again) and "." not in marker)
    ):
        return None
    figure = _in_full(after[: new.span[1]], new, before[slice(*old.span)])
    return figure and f"{before[: old.span[0]]}{figure}{between}{rest}"


def _in_full(said: str, new: Quantity, slip: str) -> str | None:
    """Complete a corrected figure from the mistaken one: after "$3 million", a bare "4" becomes "$4
    million".
    """
    if new.measure != "count":
        return said
    digits = r"\d[\d,.]*"
    if re.fullmatch(digits, said) and re.search(digits, slip):
        return re.sub(digits, said, slip, count=1)
    same_shape = len(said.split()) == len(slip.split()) and slip[0].isalnum()
    return said if same_shape else None


def _with_new_name(before: str, marker: str, after: str, language: str) -> str | None:
    the = talk.text_at(language, "corrections.article")
    old, new = _LAST_NAME.search(before), re.match(f"(?:{the})?({_NAME})", after)
    if not (old and new and terms(new.group(1), language)) or not _cue(
        language, "before_a_name"
    ).search(marker):
        return None
    rest = after[new.end() :]
    article = the.title() if old.group().startswith(the.title()) else ""
    # Anywhere else, the name may be the subject of a new clause.
    if _cue(language, "clause_ends_raw").match(rest) or old.start() == 0:
        return f"{before[: old.start()]}{article}{new.group(1).removeprefix(article)}{rest}"
    return None


def _withdraws(before: str, marker: str, after: str, language: str) -> bool:
    if _cue(language, "apology").search(marker):
        return marker[0] != " " or not _cue(language, "meant_literally_raw").search(before)
    if "." in marker and _offers_another_figure(marker, after, language):
        return True
    if not _cue(language, "i_mean").search(marker) or not after:
        return False
    # Filler comes in the middle of a phrase; a repair comes after a word that it can replace.
    last = before.split()[-1]
    is_short = len(after.split()) <= _WORDS_IN_A_REPAIR
    return bool(
        (terms(last, language) and is_short)
        or (quantities(before, language) and quantities(after, language))
    )


def _cue(language: str, name: str) -> re.Pattern[str]:
    return talk.cue(language, f"corrections.{name}")
