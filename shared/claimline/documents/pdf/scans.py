"""Reads a scanned page by its picture. Needs the `media` extra."""

import base64

from claimline.documents.blocks import Block, block_of, unmarked
from claimline.documents.pdf import run_program
from claimline.documents.pictures import ILLEGIBLE
from claimline.documents.pictures.layout import Printed, paragraphs


def read_scan(data: bytes, number: int, *, seconds: float) -> list[Block]:
    """Read a scanned page's paragraphs by OCR. Raises `Unreadable`, or `OutOfTime`."""
    import numpy as np

    from claimline.documents.pictures import ocr

    [page] = run_program(data, seconds, "picture", number)
    if not page:
        return []
    grey = np.frombuffer(base64.b64decode(page["grey"]), np.uint8).reshape(page["height"], -1)
    lines = map(_without_doubtful_figures, ocr.read_page(np.dstack([grey] * 3)))
    texts = (unmarked(each.text) for each in paragraphs(lines))
    return [block for text in texts for block in block_of("paragraph", [(number, text)])]


def _without_doubtful_figures(line: Printed) -> Printed:
    def shown(word: str) -> str:
        if word not in line.doubtful or not any(map(str.isdigit, word)):
            return word
        return ILLEGIBLE + word[len(word.rstrip(".,;:!?")) :]

    return line._replace(text=" ".join(map(shown, line.text.split())))
