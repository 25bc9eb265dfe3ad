"""Tells another version of a draft from a source that the draft draws on.

A writer may copy a sentence or two from a source. Only a version shares the bulk of its text
with the draft, or shares some of it and is named as a version is.
"""

import re
from functools import cached_property
from typing import Self

from claimline.language.sentences import sentences
from claimline.language.text import words
from claimline.method.report.report import Report

_SHORTEST_SENTENCE = 4
_RUN_OF_WORDS = 3
_MOST = 0.5
_MUCH = 0.25
_SENTENCES_IN_COMMON = 2
_SENTENCES_TAKEN_WHOLE = 3
_NAMES_A_DRAFT = frozenset("draft script screenplay narration brouillon scénario".split())
_MARKS_A_VERSION = frozenset(
    "v ver version rev revised revision old older new previous prev earlier final copy of backup "
    "first second third last bak orig original edit edited commented comments ancien "
    "ancienne finale copie".split()
)


class Wording:
    """A draft's or a library file's name and text, prepared for telling whether one is a version of
    the other.
    """

    def __init__(self, name: str, text: str) -> None:
        self._name, self.text = name, text

    @classmethod
    def of(cls, report: Report, title: str = "") -> Self:
        said = [each.text for each in report.observed.segments] or [
            p.quote for p in report.passages
        ]
        # A draft's segments are sentences, with or without a full stop. A cue may be half of one.
        joint = "\n" if any(each.written for each in report.observed.segments) else " "
        return cls(title or report.video.title, joint.join(said))

    @cached_property
    def name(self) -> frozenset[str]:
        """Return the words of the file's name, without numbers and words such as "final"."""
        return frozenset(re.findall(r"[^\W\d_]+", self._name.casefold())) - _MARKS_A_VERSION

    def is_named_as_a_version_of(self, draft: "Wording") -> bool:
        """Return whether the names differ only as `talk v1` and `talk final` do, or say "draft"."""
        renamed = self._name.casefold() != draft._name.casefold() and self.name == draft.name
        called_one = self.name & _NAMES_A_DRAFT and self.name - _NAMES_A_DRAFT <= draft.name
        return bool(called_one or (renamed and self.name))

    @cached_property
    def sentences(self) -> frozenset[tuple[str, ...]]:
        found = (tuple(words(each)) for line in self.text.split("\n") for each in sentences(line))
        return frozenset(each for each in found if len(each) >= _SHORTEST_SENTENCE)

    @cached_property
    def runs(self) -> frozenset[tuple[str, ...]]:
        """Return every short run of consecutive words in the text, most of which outlast
        an edit.
        """
        return frozenset(
            sentence[at : at + _RUN_OF_WORDS]
            for sentence in self.sentences
            for at in range(len(sentence) - _RUN_OF_WORDS + 1)
        )


def is_a_version(document: Wording, draft: Wording) -> bool:
    named = document.name & _NAMES_A_DRAFT or document.name in (draft.name, frozenset())
    # Most of it cannot be in the draft, and cutting a book into sentences is slow.
    if not named and len(document.text) * _MUCH > len(draft.text):
        return False
    shared = len(document.runs & draft.runs)
    if not shared:
        return False
    of_document, of_draft = shared / len(document.runs), shared / len(draft.runs)
    in_common = len(document.sentences & draft.sentences)
    if named:
        return max(of_document, of_draft) >= _MUCH and (in_common > 0 or of_document >= _MOST)
    if in_common >= _SENTENCES_TAKEN_WHOLE and of_document >= _MOST:
        return True
    return in_common >= _SENTENCES_IN_COMMON and min(of_document, of_draft) >= _MOST
