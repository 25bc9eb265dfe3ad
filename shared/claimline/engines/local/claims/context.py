"""The earlier words that a claim leans on. They go beside the claim, and never into it."""

from collections import deque
from typing import NamedTuple

from claimline.engines.local.claims.sentences import (
    brings_in_a_name,
    has_no_subject,
    names_its_subject,
)
from claimline.language.terms import terms
from claimline.method.report.speakers import is_numbered
from claimline.method.text import shorten

_LINE_CHARS = 240
# Further back than this, a name is seldom what "it" means.
_FURTHEST_NAME = 12
_TERMS_OF_A_NEW_STORY, _LATELY = 6, 4


class _Said(NamedTuple):
    text: str
    speaker: str | None


class Earlier:
    """Remembers a talk's heading, its last sentence and the last that brought in a name, to give
    each claim its context.
    """

    def __init__(self, language: str) -> None:
        self._language = language
        self.turn_to("")

    def turn_to(self, heading: str) -> None:
        self._heading = heading
        self._named: _Said | None = None
        self._last: _Said | None = None
        self._since_named = 0
        self._lately: deque[set[str]] = deque(maxlen=_LATELY)

    def forget(self) -> None:
        """Forget the earlier sentences, keeping only the heading.

        It is for after words that may have changed the subject.
        """
        self.turn_to(self._heading)

    def hear(self, sentence: str, speaker: str | None) -> None:
        self._last = _Said(sentence, speaker)
        self._since_named += 1
        said = set(terms(sentence, self._language))
        if brings_in_a_name(sentence, self._language) or self._turns_the_talk(sentence, said):
            self._named, self._since_named = self._last, 0
        self._lately.append(said)

    def _turns_the_talk(self, sentence: str, said: set[str]) -> bool:
        """Return whether a sentence changes the topic, in a talk with no headings: it shares no
        word with the recent ones.
        """
        if self._heading or has_no_subject(sentence, self._language):
            return False
        return len(said) >= _TERMS_OF_A_NEW_STORY and all(map(said.isdisjoint, self._lately))

    def context_of(self, claim: str, speaker: str | None) -> str:
        """Return a claim's context: the heading, and the earlier sentences unless it names its own
        subject.
        """
        last = self._last
        if not names_its_subject(claim, self._language):
            said = [self._named if self._since_named < _FURTHEST_NAME else None, last]
        else:
            # An answer leans on its question, whatever it names.
            said = [last] if last and last.text.rstrip("\"'”») ").endswith("?") else []
        lines = [self._heading, *(_line(each, speaker) for each in said if each)]
        return "\n".join(shorten(line, _LINE_CHARS) for line in dict.fromkeys(lines) if line)


def _line(said: _Said, speaker: str | None) -> str:
    """Write an earlier sentence as a line of context, with its speaker's name if that is someone
    else.
    """
    is_another = said.speaker and said.speaker != speaker and not is_numbered(said.speaker)
    return f"{said.speaker}: {said.text}" if is_another else said.text
