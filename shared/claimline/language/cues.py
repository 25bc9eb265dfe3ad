"""The words by which a language denies, compares and speaks of change: its `cues.toml`."""

import re
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from claimline.language.packs import language_data

Cue = re.Pattern[str]
_LISTS = ("opposites", "measures")


@dataclass(frozen=True)
class Cues:
    negation: Cue
    never: Cue
    refutation: Cue
    """Calls a statement false without negating a verb."""
    contrast: Cue
    """Sets one statement against another."""
    unasserted: Cue
    """Marks a plan, a forecast or someone's belief."""
    conclusion: Cue
    """Opens or gives the verdict of a fact-check."""
    clause_break: Cue

    up: Cue
    down: Cue
    multiplied: Cue
    by: Cue
    """Stands between a verb of change and its size."""
    from_value: Cue
    to_value: Cue
    against_value: Cue
    earlier: Cue
    relative_time: Cue
    """Dates one event by another."""
    out_of: Cue
    """Stands between a part and its whole."""
    the_whole: Cue
    """Leads up to a whole: most of the 50."""
    listing: Cue
    """Counts things by naming them: a man and a woman."""
    than: Cue
    greater: Cue
    lesser: Cue
    nearly: Cue
    roughly: Cue
    above: Cue
    below: Cue
    span: Cue
    """Makes two figures the ends of a range, and not a before and an after."""
    ceiling: Cue
    """Makes a plain figure the most that is possible."""
    only_a_ceiling: Cue
    rate_of_change: Cue
    moving: Cue
    """Makes a record one of change: the fastest growing."""
    animals: Cue
    """Those that studies use in place of people."""
    any_animal: Cue
    people: Cue
    measuring: Cue

    present: Cue
    past: Cue
    to_be: Cue
    """The verbs of `present` that are never nouns."""
    of: Cue
    now: Cue
    office: Cue
    changing_count: Cue
    institution: Cue
    """Whatever it has some of, the number changes."""
    any_one: Cue
    """Opens a statement about every thing of a kind."""
    changing_share: Cue
    superlative: Cue
    lasting: Cue
    """Things whose records stand for good."""
    since: Cue

    opposites: tuple[tuple[Cue, ...], ...]
    measures: tuple[tuple[Cue, ...], ...]


@cache
def cues(language: str) -> Cues:
    """Load a language's patterns for negation, comparison and change.

    Those of a language with no pack match nothing.
    """
    nothing = {each.name: [] if each.name in _LISTS else "(?!)" for each in fields(Cues)}
    data = language_data(language, "cues") or nothing
    return Cues(**{name: compiled(value) for name, value in data.items()})


def compiled(value: Any) -> Any:
    """Compile a language pack's pattern, or nested lists of them, to match whole words in
    any case.
    """
    if isinstance(value, list):
        return tuple(map(compiled, value))
    choices = re.sub(r"\n *", "", value)
    return re.compile(rf"(?:(?<!\w)|(?='))(?:{choices})(?:(?<=')|(?!\w))", re.IGNORECASE)
