"""Formulas as a line of text: Word's, MathML and simple TeX."""

import re
from typing import Any

from claimline.documents.text import raised

_TEX_SIGNS = {
    "times": " × ", "cdot": " × ", "pm": " ± ", "approx": " ≈ ", "sim": "~", "le": " ≤ ",
    "leq": " ≤ ", "ge": " ≥ ", "geq": " ≥ ", "circ": "°", "degree": "°", "mu": "µ", "pi": "π",
    "text": "", "textrm": "", "mathrm": "", "mathbf": "", "left": "", "right": "", "quad": " ",
}  # fmt: skip
_TEX_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_TEX_POWER = re.compile(r"\^(?:\{([^{}]*)\}|(\\circ|\w))")
_TEX_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_UNSHOWN = ("annotation", "annotation-xml", "mphantom", "del")
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def of_markup(element: Any) -> str:
    """Convert a formula in MathML, or in Word's equation markup, to a line of plain text."""
    name = _name(element)
    if name in _UNSHOWN or name.endswith("Pr"):
        return ""
    if not len(element):
        return str(element.text or "").strip("\n\t").translate(_INVISIBLE_OPERATORS)
    parts = [of_markup(child) for child in element if not _name(child).endswith("Pr")]
    match name, parts:
        case "f" | "mfrac", [above, below]:
            return _fraction(above, below)
        case "sSup" | "msup", [base, power]:
            return base + _power(power)
        case "sSubSup" | "msubsup", [base, index, power]:
            return base + index + _power(power)
        case ("rad", [degree, base]) | ("mroot", [base, degree]):
            return f"{raised(degree)}√{_grouped(base)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "d" | "mfenced", _:
            return f"({', '.join(parts)})"
    return joined(parts)


def of_tex(tex: str) -> str:
    """Convert simple TeX, such as fractions and powers, to plain text.

    A command that is not known stays as it is.
    """
    tex = _TEX_FRACTION.sub(lambda found: f" {_fraction(found[1], found[2])}", tex)
    tex = _TEX_POWER.sub(lambda found: _power(found[1] or found[2] or ""), tex.replace("~", " "))
    tex = re.sub(r"(?<=\d)\\,(?=\d{3})", "", tex)
    return " ".join(re.sub("[{}_]", "", _TEX_COMMAND.sub(_command, tex)).split())


def joined(parts: list[str]) -> str:
    """Join the parts of a line, so that 1 and then 1/4 never read as 11/4."""
    kept: list[str] = []
    for part in filter(None, parts):
        mixed = kept and kept[-1][-1].isdigit() and re.match(r"\d+/\d", part)
        kept.append(f" {part}" if mixed else part)
    return "".join(kept)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _command(found: re.Match[str]) -> str:
    name = found[1]
    return " " if name in ",;: " else name if name in "%$&" else _TEX_SIGNS.get(name, found[0])


def _fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def _power(text: str) -> str:
    if text in ("\\circ", "∘", "°"):
        return "°"
    return raised(text) if re.fullmatch(r"[-−+]?\d+", text) else f"^{_grouped(text)}"


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]*", text) else f"({text})"
