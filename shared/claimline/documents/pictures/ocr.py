"""Finds and reads lines of text with RapidOCR, whose package holds its models."""

import math
import re
from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from claimline.documents.pictures.layout import Box, Printed
from claimline.documents.text import one_line

Pixels = NDArray[Any]
"""Rows of blue, green and red."""

_PAGE_PIXELS = 1_500_000
# The least confidence in each character of a figure, of any other word, and in a line on average.
_SURE_OF_A_FIGURE, _SURE_OF_A_WORD, _LEGIBLE = 0.9, 0.6, 0.75
# In a lower box, a point or a comma is about one pixel.
_LEAST_HEIGHT_FOR_FIGURES = 14
_STRETCH = 1.4
_LOOKALIKES = re.compile(r"(?<![^\W_])(?=[\d.,]*[OolI|])(?=[OolI|.,]*\d)[\dOolI|.,]+(?![^\W_])")
_LOST_SPACE = re.compile(r"(?<=\d)(?=[A-Za-z]{4})")
_FIGURE = re.compile(r"\d+(?:[.,:/ ]+\d+)*")


def read_page(pixels: Pixels) -> list[Printed]:
    """Read every line of text in a still picture, by OCR."""
    height, width = pixels.shape[:2]
    boxes = find_lines(pixels, min(1.5, math.sqrt(_PAGE_PIXELS / (height * width))))
    return [line for box in boxes if (line := read_line(pixels, box))]


def find_lines(pixels: Pixels, scale: float) -> list[Box]:
    """Detect the horizontal lines of text in a picture, and return their boxes.

    The time taken grows with the area after `scale`.
    """
    height, width = pixels.shape[:2]
    size = [max(1, round(side * scale / 32)) * 32 for side in (width, height)]
    found = _models()[0](cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)).boxes
    boxes = []
    for corners in () if found is None else found * (width / size[0], height / size[1]):
        box = Box(*map(int, corners.min(axis=0)), *map(math.ceil, corners.max(axis=0)))
        if 0 < box.height < 2 * (box.right - box.left):
            boxes.append(box)
    return boxes


def read_line(pixels: Pixels, box: Box) -> Printed | None:
    """Read the text in one box of a picture, noting its doubtful words, or return None if it is not
    legible.
    """
    margin = box.height // 6
    crop = pixels[box.top : box.bottom, max(0, box.left - margin) : box.right + margin]
    text, sureness, places = _recognised(crop)
    if not one_line(text) or np.mean(sureness) < _LEGIBLE:
        return None
    doubtful = []
    for word in re.finditer(r"\S+", text):
        # The mark that ends a sentence is no part of its last figure.
        least = min(sureness[word.start() :][: len(word[0].rstrip(".,!?;:")) or 1])
        is_a_figure = any(map(str.isdigit, word[0]))
        if least < (_SURE_OF_A_FIGURE if is_a_figure else _SURE_OF_A_WORD):
            doubtful.append(word[0])
    for figure in _FIGURE.finditer(text):
        around = places[max(0, figure.start() - 2) : figure.end() + 2]
        is_small = box.height < _LEAST_HEIGHT_FOR_FIGURES
        if is_small or figure[0] not in _figures_between(crop, around[0], around[-1]):
            doubtful += _words_at(text, figure)
    doubtful += (word for found in _LOOKALIKES.finditer(text) for word in _words_at(text, found))
    text, unsure = (one_line(_LOST_SPACE.sub(" ", each)) for each in (text, " ".join(doubtful)))
    return Printed(text, box, tuple(dict.fromkeys(unsure.split())))


def _figures_between(crop: Pixels, left: float, right: float) -> list[str]:
    """Read part of a line again, stretched, and return the figures in it.

    A lost decimal point lowers no confidence, so only a second reading shows it.
    """
    height = crop.shape[0]
    part = crop[:, max(0, round(left - height / 2)) : round(right + height / 2)]
    return _FIGURE.findall(_recognised(cv2.resize(part, None, fx=_STRETCH, fy=1))[0])


def _words_at(text: str, found: re.Match[str]) -> list[str]:
    words = re.finditer(r"\S+", text)
    return [word[0] for word in words if word.start() < found.end() and found.start() < word.end()]


def _recognised(crop: Pixels) -> tuple[str, list[float], list[float]]:
    """Run OCR on one line's picture, and return its text with each character's confidence and
    position.
    """
    from rapidocr.ch_ppocr_rec import TextRecInput

    read = _models()[1](TextRecInput(img=crop, return_word_box=True))
    text, about = read.txts[0], read.word_results[0]
    columns = iter(column for word in about.word_cols for column in word)
    places, width = [0.0], crop.shape[1] / about.line_txt_len
    for character in text:
        places.append(places[-1] if character.isspace() else (next(columns) + 0.5) * width)
    return text, about.confs, places[1:]


@cache
def _models() -> tuple[Any, Any]:
    """Load the OCR models that find text and read it.

    Given sessions, RapidOCR downloads nothing.
    """
    from rapidocr import RapidOCR
    from rapidocr.ch_ppocr_det import TextDetector
    from rapidocr.ch_ppocr_rec import TextRecognizer

    settings = RapidOCR(
        params={
            "Global.log_level": "error",
            "Det.limit_type": "max",
            "Det.limit_side_len": 100_000,
            # A short line is padded to this width, which is three times as much by default.
            "Rec.rec_img_shape": [3, 48, 96],
        }
    ).cfg
    for part, name in ((settings.Det, "det"), (settings.Rec, "rec")):
        part._set_flag("allow_objects", True)
        part.session = _session(f"PP-OCRv6_{name}_small.onnx")
    settings.Rec.font_path = None
    return TextDetector(settings.Det), TextRecognizer(settings.Rec)


def _session(name: str) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # The two models take turns, and each one's idle threads would spin through the other's.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = str(files("rapidocr") / "models" / name)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
