"""Who says each cue, from the labels in its words: `Name:`, `<v Name>` and `>>`.

A label holds until the next. `Paris: a city of bridges` is no label, and a false one would put
words in someone's mouth, so `Name:` counts only in a file that shows the habit.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from claimline.inputs.cues import Cue

_WORD = r"[^\s:：!?<>()\[\]*\"“”«»]{1,30}"
_NAME = rf"(?=[^\W\d_]){_WORD}(?: {_WORD}){{0,7}}(?: \([^()]{{1,40}}\)(?: {_WORD}){{0,3}})?"
_LABEL = re.compile(rf"\*{{0,2}}({_NAME})\*{{0,2}} ?(?::\*{{0,2}}(?: |$)|： ?)")
_VOICE = r"<v(?:\.[^\s<>]{0,200})? (?P<voice>[^<>]{1,200})> ?"
_CHANGE = r"(?<!\S)(?P<change>>{2,3})(?: |$|(?=[^\W\d]))"
_SENTENCE_END = r"(?:(?<=[.?!…)\]])|(?<=--)) "
# Where a label may stand: at the start of a line or of a sentence, or after a mark.
_PLACE = re.compile(rf"{_VOICE}|{_CHANGE}|^(?:[-–] ?)?|{_SENTENCE_END}", re.IGNORECASE)
_BRACKETED = re.compile(
    r"[\[(](?P<numbered>speaker[ _]\d{1,3})[\])]:? ?|\[(?P<name>[^][<>]{1,60})\]: ", re.IGNORECASE
)
_OPENS_WITH_CHANGE = re.compile(r"(?:^|[.?!\]] )>>")
_ASIDE = re.compile(r" \([^()]*\)")
_ABBREVIATED = re.compile(
    r"(?:\w\.-?)+|(?:dr|gen|gov|jr|mme|mrs?|ms|prof|re[pv]|sen|s[rt])\.", re.I
)
_PARTICLES = frozenset("al bin da de del der di dos du el la le van von".split())
_HEADINGS = re.compile(
    r"(?:(?:\w+['’]s |\w+ )?(?:note|fact|tip|warning|example|update|summary|disclaimer|source)s?"
    r"|applause|attention|breaking(?: news)?|caution|chapter|conclusion|correction|crosstalk"
    r"|date|day|edit|exemple|figure|finally|first|hint|important|laughter|lesson|music|myth|nb"
    r"|nota|number|okay|part|problem|ps|quote|reason|remarque|remember|reminder|result"
    # In capitals, QUESTION is how a press briefing names its reporters.
    r"|(?-i:Question|Answer)"
    r"|rule|second|solution|spoiler(?: alert)?|step|third|title|topic|transcript|translation)"
    r"(?: (?:#?\d+|one|two|three|four|five))?",
    re.IGNORECASE,
)
_OPENING_LINES = 5
_NEARLY_ALL = 0.8


def is_name(text: str) -> bool:
    """Return whether a text is written as a name is, with capitals, and is no heading such as
    `Note` or `Step 2`.
    """
    words = _ASIDE.sub("", text).split()
    return (
        bool(re.fullmatch(_NAME, text))
        and all(word in _PARTICLES or not word[0].islower() for word in words)
        and all(_ABBREVIATED.fullmatch(word) for word in words if word.endswith("."))
        and not _HEADINGS.fullmatch(text)
    )


def attributed(cues: list[Cue]) -> list[Cue]:
    """Give each cue its speaker, removing the labels and splitting it where the speaker changes."""
    if any(cue.speaker for cue in cues):
        return [cue for each in cues if (cue := _without_voices(each)).lines]
    cues = _named_above([cue._replace(lines=tuple(map(_voiced, cue.lines))) for cue in cues])
    if any(cue.speaker for cue in cues):
        return cues
    reader = _Reader(cues)
    return [part for cue in cues for part in reader.split(cue)]


def _voiced(line: str) -> str:
    """Rewrite a speaker's label such as WhisperX's `[SPEAKER_00]:` as a WebVTT voice tag."""
    found = _BRACKETED.match(line)
    name = found and (found["numbered"] or (is_name(found["name"]) and found["name"]))
    return f"<v {name}>{line[found.end() :]}" if found and name else line


def _without_voices(cue: Cue) -> Cue:
    lines = (re.sub(_VOICE, "", line) for line in cue.lines)
    return cue._replace(lines=tuple(filter(None, lines)))


def _named_above(cues: list[Cue]) -> list[Cue]:
    """Take each cue's first line as its speaker, if all are names, as in Teams' older documents."""
    names = [cue.lines[0] for cue in cues if len(cue.lines) > 1]
    few = len(names) == len(cues) and len(set(names)) < len(names)
    if few and all(is_name(name) and not name.isupper() for name in names):
        return [cue._replace(lines=cue.lines[1:], speaker=cue.lines[0]) for cue in cues]
    return cues


class _Label(NamedTuple):
    name: str
    line: int
    marked: bool
    """It follows a `>>`."""
    next_character: str


def _possible_labels(cues: list[Cue]) -> Iterator[_Label]:
    for at, line in enumerate(line for cue in cues for line in cue.lines):
        taken = 0
        for place in _PLACE.finditer(line) if ":" in line or "：" in line else ():
            label = _LABEL.match(line, place.end())
            if not label or place.start() < taken or _HEADINGS.fullmatch(label[1]):
                continue
            name, marked = label[1], bool(place["change"])
            inside = place.start() > 0 and not marked
            # Inside a line, only a full name or capitals can be told from speech.
            if not inside or (is_name(name) and _style(name) != "single"):
                yield _Label(name, at, marked, line[label.end() : label.end() + 1])
                taken = label.end() if is_name(name) else taken


def _labels(cues: list[Cue]) -> set[str]:
    """Find what this file writes before a colon to name a speaker."""
    found = _without_abbreviations(list(_possible_labels(cues)), len(cues))
    times = Counter(label.name for label in found)
    throughout = len({label.line for label in found}) >= _NEARLY_ALL * len(cues)
    sure, possible = set(), set()
    for name, line, marked, after in found:
        style, recurs, opens = _style(name), times[name] > 1, line < _OPENING_LINES
        if not is_name(name):
            # In a meeting people go by `ana.vell` or `iPhone`.
            is_sure = recurs and throughout
        elif after.isdigit() or (after.islower() and style == "single" and not recurs):
            # `France: 67 million` is an item of a list.
            is_sure = False
        else:
            shown = style == "capitals" or (throughout and (len(times) > 1 or style == "full"))
            is_sure = marked or (opens and (recurs or shown)) or (recurs and style != "single")
            possible.add(name)
        if is_sure:
            sure.add(name)
    if sure and throughout:
        return sure | set(filter(is_name, times))
    # Someone who speaks once is written as the others are, or is one of them written another way.
    styles = set(map(_style, sure))
    known = {form for name in sure for form in _short_forms(name)}
    return sure | {
        name for name in possible if _style(name) in styles or known & _short_forms(name)
    }


def _without_abbreviations(found: list[_Label], cues: int) -> list[_Label]:
    """Drop the `GDP` of `GDP: up 3%`: capitals after which no sentence ever begins."""
    opening = {label.name for label in found if not _runs_on(label)}
    # Some files write all their turns in lower case.
    if not opening and len(found) > 1 and len(found) >= _NEARLY_ALL * cues:
        return found
    return [
        label
        for label in found
        if label.marked or label.name in opening or not re.fullmatch("[A-Z]{2,5}", label.name)
    ]


def _runs_on(label: _Label) -> bool:
    return label.next_character.islower() or bool(re.match(r"[\d$€£+−]", label.next_character))


def _short_forms(name: str) -> set[str]:
    """Return a name's short forms: `VELL` and `AV` for `Ana Vell`.

    A name that is short already gives its own letters.
    """
    words = re.findall(r"[^\W\d_]+", name.upper())
    if len(words) < 2 or max(map(len, words)) == 1:
        return {"".join(words)}
    return {words[-1], "".join(word[0] for word in words)}


def _style(name: str) -> str:
    bare = _ASIDE.sub("", name)
    return "capitals" if bare.isupper() else "full" if " " in bare else "single"


def _people(labels: set[str]) -> dict[str, str]:
    """Map each label to the person that it means.

    `ANA VELL, ANCHOR`, `ANA VELL (on tape)` and then `VELL` or `A. V.` are one person.
    """
    names = {
        label: bare.partition(",")[0] if (bare := _ASIDE.sub("", label)).isupper() else label
        for label in labels
    }
    full: dict[str, list[str]] = {}
    for name in set(names.values()):
        forms = _short_forms(name)
        for form in forms if len(forms) > 1 else ():
            full.setdefault(form, []).append(name)
    meant = {form: whose[0] for form, whose in full.items() if len(whose) == 1}
    return {label: meant.get(re.sub(r"[ .-]", "", name), name) for label, name in names.items()}


class _Reader:
    def __init__(self, cues: list[Cue]) -> None:
        lines = [line for cue in cues for line in cue.lines]
        self._people = _people(_labels(cues))
        # Elsewhere `x >> y` is something that was said.
        self._marks_changes = any(map(_OPENS_WITH_CHANGE.search, lines))
        # A mark does not say whether someone has spoken before, so each gets a new number.
        numbered = (f"Speaker {number}" for number in count(1))
        self._unnamed = (name for name in numbered if name not in self._people)
        self._speaker: str | None = None
        if self._marks_changes and not self._people and not lines[0].startswith(">>"):
            self._speaker = next(self._unnamed)

    def split(self, cue: Cue) -> Iterator[Cue]:
        """Split a cue by speaker, sharing its time out by the length of their words."""
        turns: list[tuple[str | None, list[str]]] = []
        for speaker, words in (turn for line in cue.lines for turn in self._turns(line)):
            if words and turns and turns[-1][0] == speaker:
                turns[-1][1].append(words)
            elif words:
                turns.append((speaker, [words]))
        sizes = [sum(map(len, lines)) for _, lines in turns]
        start, pace = cue.start, max(cue.end - cue.start, 0) / max(sum(sizes), 1)
        for (speaker, lines), size in zip(turns, sizes, strict=True):
            yield Cue(start, start := start + size * pace, tuple(lines), speaker=speaker)

    def _turns(self, line: str) -> Iterator[tuple[str | None, str]]:
        taken = 0
        for place in _PLACE.finditer(line):
            changes = place["change"] and self._marks_changes
            label = _LABEL.match(line, place.end()) if self._people else None
            label = label if label and label[1] in self._people else None
            if place.start() < taken or not (place["voice"] or changes or label):
                continue
            yield self._speaker, line[taken : place.start()].strip()
            named = place["voice"] or (label and self._people[label[1]])
            self._speaker = named.strip() if named else next(self._unnamed)
            taken = (label or place).end()
        yield self._speaker, line[taken:].strip()
