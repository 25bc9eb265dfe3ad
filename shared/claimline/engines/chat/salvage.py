"""Reads JSON out of a reply that may be wrapped in prose, damaged in places, or cut off.

Lists are read one item at a time, so an item is either whole, as the model wrote it, or left out.
pydantic's partial JSON would pass half a passage off as whole, and lose all to one bad quote.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_BARE_LIST = re.compile(r"\[\s*\{")
_MAX_DAMAGED = 50
_UNREADABLE = (ValueError, RecursionError)


@dataclass
class Items:
    values: list[Any] = field(default_factory=list)
    damaged: int = 0
    closed: bool = False
    """The list's closing bracket was reached."""


def without_thinking(text: str) -> str:
    """Remove the reasoning that some servers leave before a model's answer, since it may hold rough
    answers.
    """
    if not text.lstrip().startswith("<think>"):
        return text
    return text.partition("</think>")[2]


def value(text: str, name: str) -> Any:
    """Read the first field of this name out of JSON that may be damaged, or return None."""
    found = re.search(rf'"{name}"\s*:\s*', text)
    try:
        return _DECODER.raw_decode(text, found.end())[0] if found else None
    except _UNREADABLE:
        return None


def items(text: str, name: str, first_field: str) -> Items:
    """Read the list of this name out of JSON that may be damaged, resuming at an item's
    `first_field`.
    """
    found = re.search(rf'"{name}"\s*:\s*\[', text)
    return _read(text, found.end(), first_field) if found else Items()


def answer_items(text: str, name: str, first_field: str) -> Items:
    """Read the main list as `items` does, even if the model gave it with no object round it."""
    bare = _BARE_LIST.search(text)
    if bare and "{" not in text[: bare.start()]:
        return _read(text, bare.start() + 1, first_field)
    return items(text, name, first_field)


def _read(text: str, at: int, first_field: str) -> Items:
    next_item = re.compile(rf'\{{\s*"{first_field}"\s*:')
    read = Items()
    while read.damaged < _MAX_DAMAGED:
        at = gap.end() if (gap := _BETWEEN_ITEMS.match(text, at)) else at
        if text.startswith("]", at):
            read.closed = True
            break
        try:
            item, at = _DECODER.raw_decode(text, at)
            read.values.append(item)
        except _UNREADABLE:
            following = next_item.search(text, at + 1)
            if following is None:
                break
            read.damaged += 1
            at = following.start()
    return read
