"""Our sentences as data: the English text, with the code and parameters that translate it.

    raise BadInput(message("long_claim", "A claim has {limit} characters at most.", limit=1000))

A `Message` is a `str`, and `str(error)` keeps it. A record keeps it if it is `Worded`. Joining or
formatting one gives a plain string: use `sentences`, or pass it as another message's parameter.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeVar

# pydantic reads the standard library's only from Python 3.12.
from typing_extensions import TypedDict

from claimline.method.text import listed

SENTENCES = "sentences"
"""A code that is in no catalogue: its `parts` are said one after another."""
LANGUAGE = "language"
"""The other: the name of the language whose `tag` it gives."""

_Key = TypeVar("_Key", bound=str)
Param = str | int | float | Sequence[str]


class Coded(TypedDict):
    """A sentence's code in the catalogue, and what fills its slots. `n` chooses the plural."""

    code: str
    params: dict[str, "str | int | float | Coded | list[str | Coded]"]


class Message(str):
    coded: Coded

    @classmethod
    def of(cls, text: str, coded: Coded) -> Self:
        made = cls(text)
        made.coded = coded
        return made

    def __str__(self) -> str:
        return self


def message(code: str, english: str, /, **params: Param) -> Message:
    """Make a translatable sentence from its code, English template and parameters.

    Write `code` and `english` as literals: a test finds them, and wants their translations. A code
    keeps its slots for good, since stored reports hold it. Give a year as a string.
    """
    slots = {name: listed(v) if isinstance(v, list | tuple) else v for name, v in params.items()}
    return _coded(english.format_map(slots), code, params)


def plural(code: str, one: str, several: str, /, *, n: int, **params: Param) -> Message:
    return message(code, one if n == 1 else several, n=n, **params)


def table(prefix: str, texts: Mapping[_Key, str]) -> dict[_Key, Message]:
    """Make a translatable message of each entry in a table of English texts, coded `prefix.key`."""
    return {key: _coded(text, f"{prefix}.{key}", {}) for key, text in texts.items()}


def term(word: str) -> Message:
    """Make a translatable message of one of the method's words, such as a colour or a stance."""
    return _coded(word.replace("_", " "), f"term.{word}", {})


def language_called(english: str, tag: str) -> Message:
    return _coded(english, LANGUAGE, {"tag": tag})


def sentences(*parts: str) -> str:
    """Join messages one after another.

    A part that is no message, such as a claim, is never translated.
    """
    said = [part for part in parts if part]
    if len(said) < 2:
        return "".join(said) and said[0]
    return _coded(" ".join(said), SENTENCES, {"parts": said})


def in_turn(parts: Sequence[str]) -> str:
    """Join messages with commas, and no "and" before the last."""
    return _coded(", ".join(parts), SENTENCES, {"parts": list(parts), "between": ", "})


def code_of(text: str) -> str | None:
    return text.coded["code"] if isinstance(text, Message) else None


def _coded(text: str, code: str, params: Mapping[str, Param]) -> Message:
    return Message.of(text, {"code": code, "params": {k: _data(v) for k, v in params.items()}})


def _data(value: Param) -> Any:
    if isinstance(value, Message):
        return value.coded
    if isinstance(value, str):
        # It can quote a request, which JSON allows to hold half of a surrogate pair.
        return value.encode(errors="replace").decode()
    if isinstance(value, float):
        # A subclass may say how English writes it, but only a plain one can be stored.
        return float(value)
    return [_data(each) for each in value] if isinstance(value, Sequence) else value
