"""The reader's language, for exports and the terminal. `web/js/text.js` is the client's twin.

English is written in place. Each other language is one gettext catalogue in `web/locales/`, where
the site serves it from.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from claimline.errors import BadInput
from claimline.method.messages import LANGUAGE, SENTENCES, Message, message

FOLDER = Path(__file__).parents[1] / "web" / "locales"
_language = ContextVar("language", default="en")


def languages() -> list[str]:
    return ["en", *sorted(file.stem for file in FOLDER.glob("*.po"))]


def language() -> str:
    return _language.get()


def primary(tag: str) -> str:
    """Reduce a language tag to its code: `fr` for `fr-CA`."""
    return tag.replace("_", "-").partition("-")[0].lower()


@contextmanager
def speaking(tag: str) -> Iterator[None]:
    """Make `t`, `tn` and `told` answer in this language inside the block."""
    if primary(tag) not in (known := languages()):
        raise BadInput(
            message("unknown_language", "Reports can be shown in {known}.", known=known),
            code="unknown_language",
        )
    token = _language.set(primary(tag))
    try:
        yield
    finally:
        _language.reset(token)


def marked(english: str) -> str:
    """Return a text unchanged, only so that the catalogue lists it. `t` translates it later."""
    return english


def t(english: str, /, **values: Any) -> str:
    return _translated(("", english), values) or english.format_map(values)


def tn(n: int, one: str, several: str, /, **values: Any) -> str:
    return _translated(("", one), values | {"n": n}) or t(one if n == 1 else several, n=n, **values)


def told(text: str) -> str:
    """Translate a sentence that is stored in a report into the reader's language.

    One with no code is looked up whole, or else stays.
    """
    if isinstance(text, Message):
        return _translated((text.coded["code"], ""), text.coded["params"]) or text
    return _translated(("", text), {}) or text


def language_name(tag: str) -> str:
    from babel import Locale

    return str(Locale(_language.get()).languages.get(primary(tag), tag))


def _translated(key: tuple[str, str], values: Mapping[str, Any]) -> str | None:
    try:
        return None if _language.get() == "en" else _catalogue(_language.get()).say(key, values)
    except (LookupError, TypeError):
        # Another release wrote it, with a code or slots that this one does not have.
        return None


class _Catalogue:
    """One language's translations, keyed by `(code, "")` for messages and `("", English)` for the
    rest.
    """

    def __init__(self, language: str) -> None:
        from gettext import c2py

        from babel.messages.pofile import read_po

        with (FOLDER / f"{language}.po").open("rb") as file:
            read = read_po(file)
        self._language, self._form = language, c2py(read.plural_expr)
        self._entries: dict[tuple[str, str], Any] = {}
        for entry in filter(lambda entry: entry.id, read):
            english = entry.id if isinstance(entry.id, str) else entry.id[0]
            self._entries.setdefault(("", english), entry.string)
            self._entries[(entry.context, "") if entry.context else ("", english)] = entry.string

    def say(self, key: tuple[str, str], values: Mapping[str, Any]) -> str:
        if key == (SENTENCES, ""):
            return str(values.get("between", " ")).join(map(self._slot, values["parts"]))
        if key == (LANGUAGE, ""):
            return language_name(values["tag"])
        forms = self._entries[key]
        template: str = forms if isinstance(forms, str) else forms[self._form(values["n"])]
        return template.format_map({name: self._slot(value) for name, value in values.items()})

    def _slot(self, value: Any) -> str:
        from babel.lists import format_list
        from babel.numbers import format_decimal

        if isinstance(value, dict):
            return self.say((value["code"], ""), value["params"])
        if isinstance(value, list):
            return format_list([self._slot(each) for each in value], locale=self._language)
        return value if isinstance(value, str) else format_decimal(value, locale=self._language)


_catalogue = cache(_Catalogue)
