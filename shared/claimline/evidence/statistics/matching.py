"""Whether a claim is about a series, and about which of its places and periods.

A claim fits by its words only when each is accounted for. Any other word may narrow what is meant,
as "youth" does, and then it takes a judge to say that the series is more than similar.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from claimline.evidence.statistics.headings import TOTAL
from claimline.evidence.statistics.naming import OF_CHANGE, Naming, naming_of
from claimline.figures.series.deciding import decide
from claimline.figures.series.question import Question, Unread, as_a_rate, read_question
from claimline.figures.series.series import Series
from claimline.language.cues import cues
from claimline.language.places import WORLD, Mention, code_of, members, mentions, name_of
from claimline.language.statistics import (
    glossed,
    speaks_of_statistics,
    statistics_cues,
    stems_of,
    vocabulary,
    words_in,
)
from claimline.language.text import normalise
from claimline.ports.evidence import Query

_A_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_OF_A_RATE = frozenset({"rate", "ratio", "per", "densiti"})
_PRICE_BASIS = frozenset({"real", "ppp"})
_MONEY = ("$", "€", "£")


@dataclass(frozen=True)
class Claim:
    text: str
    language: str
    as_of: date
    context: str = ""

    @classmethod
    def of(cls, query: Query) -> "Claim":
        language = query.language if speaks_of_statistics(query.language or "") else "en"
        return cls(query.text, language or "en", query.as_of or date.max, query.context)

    @property
    def words(self) -> str:
        """Return it in the glossary's words, without "figures show that"."""
        return glossed(self.unframed, self.language)

    @property
    def unframed(self) -> str:
        cues = statistics_cues(self.language)
        return _closed_up(cues.emphasis.sub("", cues.frame.sub("", normalise(self.text))))

    @property
    def plainly(self) -> "Claim":
        """Return it without the words that may be mere comment."""
        cues, text = statistics_cues(self.language), self.unframed
        lead_in = cues.lead_in.match(text)
        if lead_in and not cues.reported.search(lead_in.group()):
            text = text[lead_in.end() :]
        return replace(self, text=_closed_up(cues.epithet.sub("", text)))

    @property
    def statements(self) -> list["Claim"]:
        """Return those of a claim that makes several, each with the others as its context.

        None follows "she said", since those may be her words too.
        """
        cues, text, found = statistics_cues(self.language), self.unframed, []
        edges = [0, *(at for each in cues.aside.finditer(text) for at in each.span()), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            before = text[:start]
            stands = cues.new_statement.search(before) and not cues.reported.search(before)
            if stands if before else end < len(text):
                rest = f"{self.context} {before} {text[end:]}"
                found.append(replace(self, text=text[start:end], context=rest))
        return found

    @property
    def without_places(self) -> str:
        """Return its words for an embedder, since a series' name has no place in it."""
        text = self.text if self.language == "en" else self.words
        for each in reversed(list(mentions(text))):
            text = text if each.place == WORLD else text[: each.start] + text[each.end :]
        return text

    @property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in words_in(self.words))

    @property
    def places(self) -> list[str]:
        """Return the codes of the known places that it names, or else that its context does."""
        found = list(mentions(self.words)) or mentions(self.context)
        return list(dict.fromkeys(each.place for each in found))

    @property
    def is_for_an_office(self) -> bool:
        """Return whether it gives a figure, a trend or a rank for a country or a group of them."""
        return bool(self.places) and self.question.asks_something

    @property
    def question(self) -> Question:
        """Return what it asks, as far as can be told with no series in view."""
        return read_question(Unread(self.words), self.language, self.as_of)


def _closed_up(text: str) -> str:
    """Return a text without the gaps that words have left."""
    return re.sub(r" +(?=[.,]\B| )", "", text.replace(", ,", "")).strip(" ,")


class Match(NamedTuple):
    question: Question
    missing: frozenset[str]
    """The words of the series' name that the claim lacks."""
    unexplained: frozenset[str]
    """The claim's words that neither the series nor the question accounts for."""
    differs: bool
    """One of the two is of a part, a rate or a price basis that the other is not. No judge may
    overrule that."""
    statement: str
    """The words that were read."""
    is_partial: bool = False
    """It is of one statement among several, which can show the claim false but not true."""
    is_cut: bool = False
    """Words were left out that may change it, so a judge must say that the claim asserts it."""

    @property
    def doubts(self) -> int:
        return len(self.missing) + len(self.unexplained) + self.is_cut

    @property
    def fits(self) -> bool:
        return not (self.doubts or self.differs)


def match(claim: Claim, series: Series) -> Match:
    """Return the match of the whole claim, or else of a statement in it that is not borne out."""
    whole = _plain_match(claim, series)
    if whole.fits and decide(whole.question, series):
        return whole
    parts = [_plain_match(each, series)._replace(is_partial=True) for each in claim.statements]
    parts[1:] = [each._replace(is_cut=True) for each in parts[1:]]
    decided = ((each, decide(each.question, series)) for each in parts if not each.differs)
    against = [each for each, found in decided if found and found.outcome != "supports"]
    if not whole.differs and decide(whole.question, series):
        against.insert(0, whole)
    fitting = (each for each in parts if each.fits)
    return min(against, key=lambda each: each.doubts) if against else next(fitting, whole)


def _plain_match(claim: Claim, series: Series) -> Match:
    found, plain = _match(claim, series), claim.plainly
    if found.fits or found.differs or plain.text == claim.unframed:
        return found
    return _match(plain, series)._replace(is_cut=True)


def _match(claim: Claim, series: Series) -> Match:
    text = claim.words
    naming, words, unread = naming_of(series), vocabulary(), Unread(text)
    stems = {word.stem for word in words_in(text)}
    named = list(_strike_places(unread, series))
    as_names = _strike_name(unread, naming)
    question = read_question(unread, claim.language, claim.as_of)
    question = replace(question, recounts=bool(cues(claim.language).past.search(claim.text)))
    if not question.times and _A_YEAR.search(claim.context):
        question = replace(question, past=True)
    left = {word.stem for word in words_in(unread.text)}
    is_a_rate = (
        series.scale.is_percent
        or series.scale.per
        or naming.allowed & {*_OF_A_RATE, "percapita", "fertil"}
    )
    unexplained = left - naming.allowed - words.harmless - (_OF_A_RATE if is_a_rate else set())
    question = _with_places(question, named, claim, series, naming, stems)
    narrowed = (left | stems_of(claim.context)) & words.narrowing - naming.allowed
    abroad = statistics_cues(claim.language).from_abroad
    differs = (
        narrowed
        or naming.narrowing - stems - _PRICE_BASIS
        or _on_another_basis(question, series, naming, stems)
        or (series.from_a_label and as_names)
        or not naming.needed
        or "rate" in unexplained
        or any(abroad.match(text, each.end + 1) for each in named)
    )
    missing = naming.needed - stems
    # A judge takes "energy" for "electricity", as speakers do and tables do not.
    differs = differs or (missing - OF_CHANGE and unexplained & words.measures)
    if missing & OF_CHANGE and question.direction:
        # A rise in prices is a level of inflation, and no rise in it.
        rate = as_a_rate(question)
        question, differs = rate or question, differs or not rate
    return Match(question, missing, frozenset(unexplained), bool(differs), claim.unframed)


def _strike_places(unread: Unread, series: Series) -> Iterator[Mention]:
    """Yield each place that is named: by its label in the series, or else by its code."""
    labels = {
        name_of(glossed(label)): label
        for label in series.values
        if label and not (code_of(label) or TOTAL.fullmatch(label))
    }
    known = list(mentions(unread.text))
    own = [
        each
        for each in mentions(unread.text, labels)
        if not any(k.start <= each.start and each.end <= k.end and k[1:] != each[1:] for k in known)
    ]
    known = [k for k in known if not any(o.start < k.end and k.start < o.end for o in own)]
    for each in sorted((*own, *known), key=lambda mention: mention.start):
        unread.strike(each.start, each.end)
        yield each


def _strike_name(unread: Unread, naming: Naming) -> bool:
    """Strike out each word of the series' name once. Return whether they only name a place."""
    wanted, as_names = set(naming.needed), True
    for word in words_in(unread.text):
        if word.stem in wanted:
            wanted.remove(word.stem)
            written = unread.text[word.start : word.end]
            # A first word has a capital whatever it is.
            is_a_noun = word.start == 0 and (
                written.endswith("s") or word.stem in vocabulary().measures
            )
            as_names &= written.istitle() and not is_a_noun
            unread.strike(word.start, word.end)
    return as_names


def _with_places(
    question: Question,
    named: list[Mention],
    claim: Claim,
    series: Series,
    naming: Naming,
    stems: set[str],
) -> Question:
    places = list(dict.fromkeys(each.place for each in named))
    over_time = question.of_all_time or any(time.role == "start" for time in question.times)
    if question.extreme and (question.any_other or not over_time or places[1:]):
        question, places = _with_group(question, places, series, naming, stems)
    # "In the Australian survey, Victoria…" is about Victoria.
    places = [each for each in places if each not in naming.places] or places
    if not places:
        around = {each.place for each in mentions(claim.context)}
        places = list(around) if len(around) == 1 else []
    labels = [_label(place, series, naming) for place in places] or [_unnamed(series, naming)]
    if None in labels:
        return question
    return replace(question, places=tuple(label for label in labels if label is not None))


def _with_group(
    question: Question, places: list[str], series: Series, naming: Naming, stems: set[str]
) -> tuple[Question, list[str]]:
    if series.is_of_countries:
        groups = [each for each in places if each == WORLD or members(each, question.as_of.year)]
        if len(groups) > 1:
            return question, []
        group = groups[0] if groups else WORLD
        is_named = bool(groups) or question.any_other
        return replace(question, group=group, group_is_named=is_named), [
            p for p in places if p != group
        ]
    wholes = {series.whole, code_of(series.whole or ""), *naming.places}
    rest = [each for each in places if each not in wholes]
    titled = re.findall(r"(?<=[a-z] )[A-Z]\w+", series.title)
    if series.whole or rest != places or stems & stems_of(" ".join(titled)):
        return replace(question, group=""), rest
    return question, rest


def _label(place: str, series: Series, naming: Naming) -> str | None:
    if place in series.values:
        return place
    if place in series.codes:
        return series.codes[place]
    return ("" if "" in series.values else series.whole) if place in naming.places else None


def _unnamed(series: Series, naming: Naming) -> str | None:
    """Return the place that a claim means by naming none: only a table of no country has one."""
    if naming.places - {WORLD}:
        return None
    only = next(iter(series.values)) if len(series.values) == 1 else series.whole
    return (
        only
        if only == ""
        or (only and (code_of(only) == WORLD or (TOTAL.fullmatch(only) and not code_of(only))))
        else None
    )


def _on_another_basis(question: Question, series: Series, naming: Naming, stems: set[str]) -> bool:
    """Return whether one is a rate and the other a count, or they are at different prices."""
    if series.scale.per and not (question.per or stems & _OF_A_RATE):
        return True
    of = stems_of(series.unit)
    if "unemploy" in naming.needed and "popul" in of - stems and "labor" not in of:
        return True
    unit = series.scale.unit
    if unit is None or unit.measure not in _MONEY:
        return False
    basis = naming.allowed & _PRICE_BASIS
    if "gdp" in stems and "growth" in stems:
        return "real" not in basis
    if not question.amounts:
        return "ppp" in basis - stems and not (question.direction or "percapita" in stems)
    return bool(basis - stems - ({"real"} if "ppp" in stems else set()))
