"""Reads a scanned page by its picture. Needs the `media` extra."""

import base64
from collections.abc import Mapping
from typing import Any

from claimline.documents.blocks import Block, block_of, unmarked
from claimline.documents.pictures import ILLEGIBLE
from claimline.documents.pictures.layout import Printed, paragraphs


def blocks_of_scan(number: int, page: Mapping[str, Any]) -> list[Block]:
    """Read a scanned page's paragraphs by OCR.

    `page` is its picture, as `_printed.py` writes it.
    """
    import numpy as np

    from claimline.documents.pictures import ocr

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
