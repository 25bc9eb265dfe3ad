"""Small pieces of prose for reports: times, lists and cut text."""

import re
from collections.abc import Sequence

_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)


def clock(seconds: float) -> str:
    """Format seconds as `4:05`, or `1:04:05` past the hour."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def listed(names: Sequence[str]) -> str:
    """Join names as `a, b and c`."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def counted(number: int, noun: str) -> str:
    """Put a number before its noun: `1 claim`, `2 claims`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def shorten(text: str, limit: int) -> str:
    """Put a text on one line, and cut it at a word if it is over the limit."""
    # One that needs neither is returned itself, so that a message keeps its code.
    text = text if (line := " ".join(text.split())) == text else line
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"


def without_links(text: str) -> str:
    """Remove the addresses from a model's prose, since they were not checked and may not exist."""
    return _LINK.sub("[link removed]", text)
