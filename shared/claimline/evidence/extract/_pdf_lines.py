"""A PDF page's printed lines, with what is raised told from what stands on the line."""

import math
import re
import unicodedata
from typing import Any, NamedTuple

from pypdf import PageObject, mult
from pypdf.generic import ContentStream, NameObject

from claimline.documents.footnote_marks import without_footnote_marks
from claimline.documents.text import one_line, raised
from claimline.ports.budget import Budget

SMALLER = 0.9
_LEAST_RISE = 0.15
_SHOWS_TEXT = (b"Tj", b"TJ", b"'", b'"')
_LIGATURE = re.compile("[ﬀ-ﬄ]")
_LAST_HYPHEN = re.compile(r"[\u00ad\u2010]\s*$")


class Line(NamedTuple):
    page: int
    text: str
    size: float


class _Run(NamedTuple):
    text: str
    size: float
    baseline: float
    rise: float


def printed_lines(page: PageObject, number: int, budget: Budget) -> list[Line]:
    _keep_runs_apart(page)
    pen = _Pen(budget)
    page.extract_text(visitor_operand_after=pen.follow, visitor_text=pen.write)
    lines = (_line(number, runs) for runs in pen.lines if any(run.text.strip() for run in runs))
    return [line for line in lines if line.text]


def _keep_runs_apart(page: PageObject) -> None:
    """pypdf hands over text at each ET, but runs on past a change of rise or of scale."""
    if page.get("/Contents") is None:
        return
    content = ContentStream(page["/Contents"].get_object(), page.pdf, "bytes")
    operations: list[tuple[Any, bytes]] = []
    for operands, operator in content.operations:
        if operator in (b"Ts", b"Tm"):
            operations.append(([], b"ET"))
        operations.append((operands, operator))
    content.operations = operations
    page[NameObject("/Contents")] = content


class _Pen:
    """Follows pypdf through a page, noting where each run of text stands."""

    def __init__(self, budget: Budget) -> None:
        self.lines: list[list[_Run]] = [[]]
        self._budget = budget
        self._rises = [0.0]
        self._scale, self._baseline, self._rise = 1.0, 0.0, 0.0

    def follow(self, operator: bytes, operands: list[Any], cm: Any, tm: Any) -> None:
        self._budget.timeout()
        if operator == b"Ts" and operands and isinstance(operands[0], int | float):
            self._rises[-1] = float(operands[0])
        elif operator == b"q":
            self._rises.append(self._rises[-1])
        elif operator == b"Q" and len(self._rises) > 1:
            self._rises.pop()
        elif operator in _SHOWS_TEXT:
            _, _, up_x, up_y, x, y = mult(tm, cm)
            self._scale = math.hypot(up_x, up_y) or 1.0
            self._baseline = (x * up_x + y * up_y) / self._scale
            self._rise = self._rises[-1] * self._scale

    def write(self, text: str, _cm: Any, _tm: Any, _font: Any, size: float) -> None:
        for index, part in enumerate(text.split("\n")):
            if index:
                self.lines.append([])
            self.lines[-1].append(_Run(part, abs(size) * self._scale, self._baseline, self._rise))


def _line(page: int, runs: list[_Run]) -> Line:
    main = max(runs, key=lambda run: (any(map(str.isalpha, run.text)), len(run.text.strip())))
    text = ""
    for run in runs:
        text += _superscript(run.text, after=text) if _is_raised(run, main) else run.text
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found.group()), text)
    return Line(page, without_footnote_marks(one_line(_LAST_HYPHEN.sub("-", text))), main.size)


def _is_raised(run: _Run, main: _Run) -> bool:
    height = run.baseline + run.rise - main.baseline - main.rise
    # A table's cell may stand higher than the next, but is then no smaller.
    marked = run.size < SMALLER * main.size or run.rise > main.rise
    return marked and height > _LEAST_RISE * main.size


def _superscript(text: str, after: str) -> str:
    """A note's letter must not join a figure: `450b` reads as billions. `19th` stays."""
    return "" if after[-1:].isdigit() and text.strip() in ("a", "b", "c", "d") else raised(text)
