"""What every format of draft is read into."""

import re
from typing import Literal, NamedTuple

from claimline.documents.blocks import LINK
from claimline.inputs.times import TIMED_TITLE

Kind = Literal["speech", "heading", "shown", "direction", "cell"]

_NUMBERING = re.compile(r"^(?:[^\W\d]+\.? )?\d[\d.]{0,8}(?:[:.)]| [-–—]) |\([^()]*\)")
_VERB = re.compile(r" (?:is|are|was|were|has|have|had|will|est|sont|était|ont) ", re.IGNORECASE)
_ASKS = re.compile(r"(?:how|why|what|when|where|who|which|comment|pourquoi|où|quand)\b", re.I)
_OF_A_WORK = re.compile(
    r'“[^”]{0,300}”|"[^"]{0,300}"|\S*://\S*|^\[\d+\]'
    r"|(?<!\bin )(?:\d\d? [A-Z]\w+ |[A-Z]\w+ \d\d?, )?\b(?:19|20)\d\d\b(?:-\d\d){0,2}"
    r"|(?i:\b(?:table|figure|page|chapter|no\.|vol\.) \d+)"
)
_ENDS = re.compile(r"[.!。][\"”’»)]?$")


class Block(NamedTuple):
    """A paragraph, a bullet or a cell's paragraph."""

    lines: tuple[tuple[int, str], ...]
    """Each with its place in the file."""
    kind: Kind = "speech"
    """Of a direction, only any on-screen text counts. A cell is a figure under its names."""
    speaker: str | None = None

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.lines).strip()


def is_sentence(text: str) -> bool:
    """Return whether some words end as a statement does."""
    words = LINK.sub("", text).strip()
    return bool(_ENDS.search(words)) and (len(words.split()) > 2 or words.endswith("。"))


def states_something(text: str) -> bool:
    """Return whether a heading or a cell may be a claim, and not only a name."""
    words = _NUMBERING.sub("", LINK.sub("", text)).strip()
    if is_sentence(words):
        return True
    asks = words.endswith("?") or _ASKS.match(words)
    return (
        len(words.split()) > 3 and not asks and bool(re.search(r"\d", words) or _VERB.search(words))
    )


def may_be_a_claim(citation: str) -> bool:
    """Return whether the words beside an address state more than a work's title and date."""
    return states_something(_OF_A_WORK.sub("", citation))


def untimed(title: str) -> str:
    """Return a heading without the time that it is planned for."""
    return found["title"] if (found := TIMED_TITLE.fullmatch(title)) else title


def addresses_in(text: str) -> list[str]:
    from claimline.inputs.descriptions import listed_links

    return [each.url for each in listed_links(LINK.sub(r" \1 ", text))]
