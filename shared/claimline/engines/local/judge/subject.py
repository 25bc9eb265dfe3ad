"""Whether a page is about the claim's subject, told from the context and the page as a whole."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from claimline.engines.local.claims.sentences import (
    has_a_pronoun,
    has_no_subject,
    is_capitalised,
    names_in,
    names_its_subject,
)
from claimline.engines.local.judge.cues import cue, kinds_in
from claimline.engines.local.judge.pages import Page, Sentences
from claimline.engines.local.tagging import is_rare
from claimline.language.terms import share, terms

Name = frozenset[str]
"""The stems of a name's words."""

_AFTER_THE_TOPIC = re.compile(r" [-–—|·] .*|\s*\([^()]*\)$")
_NUMERAL = re.compile(r"(?<=\w )[IVX]+(?=(?:er)?\b)")
# Shares of the context's words that the page holds.
_CONTEXT_FITS, _CONTEXT_MISFITS = 0.45, 0.35
_FEWEST_CONTEXT_TERMS = 2
_LONGEST_NAME, _LONGEST_TITLE = 3, 5
# A long page holds half of the words of any talk, so one of its sentences must be near in meaning.
_MEANS_THE_SAME, _MEANS_SOMETHING_ELSE = 0.55, 0.35
_WORDS_AGAINST_MEANING = 0.2
# Across languages, and between "China" and "Chinese", only the start of a name stays the same.
_NAME_LETTERS = 4


class Fit:
    """How one page bears on who or what a claim is about."""

    def __init__(self, page: Page) -> None:
        self.page, self._claim = page, page.claim
        self.names = names_of(page.claim.text, page.claim.language)
        self.is_first = False
        """No other page bears more on the claim."""

    @cached_property
    def context_share(self) -> float:
        """Return how many of the context's words the page holds, from 0 to 1."""
        return share(self._context_terms, self.page.terms)

    @cached_property
    def _context_terms(self) -> list[str]:
        return terms(self._claim.context, self._claim.language)

    @cached_property
    def leans(self) -> bool:
        """Return whether only the context can say what the claim is about."""
        claim = self._claim
        if not claim.context:
            return False
        names_nothing = not self.names and has_a_pronoun(claim.text, claim.language)
        return names_nothing or has_no_subject(claim.text, claim.language)

    @cached_property
    def subjects(self) -> list[Name]:
        """Return the claim's own subject, or the names in the context that it leans on."""
        claim = self._claim
        if names_its_subject(claim.text, claim.language):
            return self.names[:1]
        lines = claim.context.splitlines() if self.leans else []
        return [name for line in lines for name in names_of(line, claim.language)]

    @cached_property
    def is_titled_for_it(self) -> bool:
        """Return whether the page's title names something that the claim is about."""
        page, claim = self.page, self._claim
        topic = words_of(_AFTER_THE_TOPIC.sub("", page.headline), page.language)
        said = words_of(claim.text, claim.language)
        if topic and names_its_subject(claim.text, claim.language) and self._is_first_named(topic):
            return True
        return bool(topic) and (topic <= said or topic in (self.subjects if self.leans else ()))

    def _is_first_named(self, words: Name) -> bool:
        return any(name <= words for name in self.names[:1])

    @cached_property
    def follows_the_context(self) -> bool:
        """Return whether the page tells the story that the claim's context tells."""
        page = self.page
        if len(self._context_terms) < _FEWEST_CONTEXT_TERMS:
            return False
        if self.context_share >= _CONTEXT_FITS and any(map(self._on_the_page, self._rare_names)):
            return True
        # With the claim alone, a namesake's page would pass.
        in_meaning = (page.context_similarity + page.story_similarity) / 2
        return in_meaning + _WORDS_AGAINST_MEANING * self.context_share >= _MEANS_THE_SAME

    @cached_property
    def _context_names(self) -> list[str]:
        claim = self._claim
        lines = claim.context.splitlines()
        return [name for line in lines for name in names_in(line, claim.language)]

    @property
    def _rare_names(self) -> list[Name]:
        """Return the names in the context that few pages would hold by chance."""
        language = self._claim.language
        rare = (n for n in self._context_names if any(is_rare(w, language) for w in n.split()))
        return [name for each in rare if (name := words_of(each, language))]

    @property
    def is_its_page(self) -> bool:
        return self.is_titled_for_it or self.follows_the_context

    @cached_property
    def is_another_subject(self) -> bool:
        """Return whether the page as a whole is about something else."""
        page = self.page
        if self.leans and not self.is_titled_for_it:
            if self._has_a_rival(self._title_names, words_of(page.headline, page.language)):
                return True
            # A look-alike's story means much the same. Under a name, it needs the words too.
            if self.subjects and not any(map(self._on_the_page, self.subjects)):
                topic = words_of(_AFTER_THE_TOPIC.sub("", page.headline), page.language)
                fits = len(topic) > _LONGEST_NAME or self.context_share >= _CONTEXT_FITS
                return not (fits and self.follows_the_context)
            if self.follows_the_context:
                return False
            if self.context_share < _CONTEXT_MISFITS and page.language == self._claim.language:
                return True
            return max(page.context_similarity, page.story_similarity) < _MEANS_SOMETHING_ELSE
        # Only one can be the first, so a page that names another holder bears on the claim.
        if cue(self._claim.language, "one_holder").search(self._claim.text):
            return len(self.names_off_the_page) > 1
        is_named = bool(self.names) and not self.is_its_page
        return is_named and not any(map(self._partly_on_the_page, self.names))

    def speaks_of_a_rival(self, sentences: Sentences) -> bool:
        """Return whether these sentences name a look-alike of the subject, and not the subject."""
        page = self.page
        texts = [page.sentence(place) for place in sentences]
        said = words_of(" ".join(texts), page.language)
        named = [name for text in texts for name in names_of(text, page.language)]
        if self._is_another_kind(" ".join(texts)) or self._is_someone_else(texts[0]):
            return True
        # A page's opening sentence gives its subject's name in full, and in other spellings.
        is_of_another = names_its_subject(texts[0], page.language) and not (
            self.is_titled_for_it and 0 in sentences
        )
        if is_of_another and self._has_a_rival(named[:1], said):
            return True
        said |= words_of(page.headline, page.language)
        return self._has_a_rival([*named, *self._title_names], said)

    @cached_property
    def _title_names(self) -> list[Name]:
        """Return the names in its title, unless that is a headline with a capital to each word."""
        topic, language = _AFTER_THE_TOPIC.sub("", self.page.headline), self.page.language
        if len(topic.split()) > _LONGEST_TITLE and is_capitalised(topic):
            return []
        return [name for name in names_of(topic, language) if len(name) <= _LONGEST_NAME]

    def _is_someone_else(self, sentence: str) -> bool:
        """Return whether the claim's "he" or "she" is one person on the page, and this another."""
        page, claim = self.page, self._claim
        is_of_a_person = cue(claim.language, "he_or_she").match(claim.text)
        if not is_of_a_person or not names_its_subject(sentence, page.language):
            return False
        heard = _starts(words_of(f"{claim.context} {claim.text}", claim.language))
        is_new = all(heard.isdisjoint(_starts(n)) for n in names_of(sentence, page.language)[:1])
        return is_new and any(len(own) > 1 and self._on_the_page(own) for own in self.subjects)

    def is_named_in_the_claim(self, text: str) -> bool:
        """Return whether the page's words share part of a name with the claim."""
        said = _starts(words_of(text, self.page.language))
        return any(not said.isdisjoint(_starts(name)) for name in self.names)

    def missing_names(self, sentences: Sentences) -> list[Name]:
        """Return the claim's names of which neither these sentences nor the title has a word."""
        page = self.page
        said = _starts(words_of(f"{page.headline}. {page.joined(sentences)}", page.language))
        return [name for name in self.names if said.isdisjoint(_starts(name))]

    @cached_property
    def names_off_the_page(self) -> list[Name]:
        return [name for name in self.names if not self._partly_on_the_page(name)]

    def _has_a_rival(self, named: Iterable[Name], said: Name) -> bool:
        rivals = [name for name in named if any(are_rivals(name, own) for own in self.subjects)]
        return bool(rivals) and not any(own <= said for own in self.subjects if len(own) > 1)

    def _is_another_kind(self, said: str) -> bool:
        """Return whether the page is about another kind of thing.

        One place lends its name to a dam, a bridge and a tower.
        """
        ours = kinds_in(self._claim.text, self._claim.language)
        theirs = kinds_in(f"{self.page.headline}. {said}", self.page.language)
        return bool(ours and theirs) and ours.isdisjoint(theirs) and not self.page.english

    def _on_the_page(self, name: Name) -> bool:
        return _starts(name - _numerals(name)) <= _starts(self.page.terms)

    def _partly_on_the_page(self, name: Name) -> bool:
        return not _starts(name).isdisjoint(_starts(self.page.terms))


def are_rivals(one: Name, other: Name) -> bool:
    """Return whether two names are alike and yet differ, as two dams or two kings do."""
    one, other = _starts(one), _starts(other)
    return bool(one & other and one - other and other - one)


def names_of(text: str, language: str) -> list[Name]:
    return [name for each in names_in(text, language) if (name := words_of(each, language))]


def words_of(text: str, language: str) -> Name:
    """Return the stems of its words, with the numerals that tell one king from the next."""
    return frozenset((*terms(_NUMERAL.sub("", text), language), *_NUMERAL.findall(text)))


def _numerals(name: Name) -> Name:
    return frozenset(word for word in name if word.isupper())


@lru_cache(maxsize=256)
def _starts(words: Name) -> Name:
    return frozenset(word[:_NAME_LETTERS] for word in words)
