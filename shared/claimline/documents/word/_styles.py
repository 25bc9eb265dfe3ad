"""How a run or a paragraph looks, by its own settings and by the styles that it inherits."""

import re
from typing import Any

from claimline.documents.word.package import W

Look = dict[str, str]
"""Each setting that is made, with its value."""

_SETTINGS = {
    f"{W}{name}": name
    for name in "vanish strike dstrike b vertAlign position outlineLvl numPr rFonts".split()
}
_OFF = ("0", "false", "off")
_MOST_ANCESTORS = 20
_HEADING = re.compile(r"heading ?\d|(?:sub)?title$", re.IGNORECASE)
_CONTENTS = re.compile(r"toc ?(?:\d|heading)|table of figures|contents (?:\d|heading)", re.I)
# The Symbol font draws these where others have Latin letters and signs.
_SYMBOLS = dict(
    zip(
        "-ABCDEFGHIKLMNOPQRSTUWXYZabcdefghiklmnopqrstuwxyz£¥®°±²³´¸¹»¢·Ö×¬",
        "−ΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖαβχδεφγηικλμνοπθρστυωξψζ≤∞→°±″≥×÷≠≈′•√⋅←",
        strict=True,
    )
)


class Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {s.get(f"{W}styleId"): s for s in (() if root is None else root)}
        self._looks: dict[str | None, Look] = {None: {}}

    def look(self, settings: Any, style_tag: str) -> Look:
        """Work out a run's or a paragraph's formatting, from its own settings and the style that
        they name.
        """
        if settings is None:
            return {}
        return self._of_style(value(settings, style_tag)) | _own(settings)

    def _of_style(self, id: str | None) -> Look:
        if id not in self._looks:
            # A style that is not defined still has Word's own name for its id.
            look, parent = {"name": id or ""}, id
            chain: list[Any] = []
            while parent and parent in self._styles and len(chain) < _MOST_ANCESTORS:
                chain.append(self._styles[parent])
                parent = value(chain[-1], "basedOn")
            for style in reversed(chain):
                look |= _own(style.find(f"{W}pPr")) | _own(style.find(f"{W}rPr"))
                look["name"] = value(style, "name") or ""
            self._looks[id] = look
        return self._looks[id]


def value(parent: Any, name: str) -> str | None:
    child = None if parent is None else parent.find(W + name)
    return None if child is None else str(child.get(f"{W}val", ""))


def is_on(look: Look, name: str) -> bool:
    return look.get(name, "0") not in _OFF


def is_unseen(look: Look) -> bool:
    return is_on(look, "vanish") or is_on(look, "strike") or is_on(look, "dstrike")


def is_raised(look: Look) -> bool:
    lifted = re.match(r"[3-9]|[1-9]\d", look.get("position", ""))
    return look.get("vertAlign") == "superscript" or bool(lifted)


def is_heading(look: Look) -> bool:
    return bool(_HEADING.match(look.get("name", ""))) or look.get("outlineLvl", "9") != "9"


def is_contents(look: Look) -> bool:
    return bool(_CONTENTS.match(look.get("name", "")))


def in_font(text: str, font: str) -> str:
    """Convert text in the Symbol font to the Unicode characters that it shows.

    Ornaments give a space.
    """
    if font.startswith(("Wingdings", "Webdings")):
        return " "
    if font != "Symbol":
        return text
    plain = (chr(ord(each) - 0xF000) if "\uf020" <= each <= "\uf0ff" else each for each in text)
    return "".join(_SYMBOLS.get(each, each) for each in plain)


def _own(settings: Any) -> Look:
    return {
        _SETTINGS[each.tag]: each.get(f"{W}val") or each.get(f"{W}ascii") or "1"
        for each in (() if settings is None else settings)
        if each.tag in _SETTINGS
    }
