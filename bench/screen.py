"""Reading the screen, on generated clips: what is found, what is misread, and what it costs."""

import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from bench.harness import Row, ratio, scratch
from claimline.language.text import words
from claimline.method.report.screen import ScreenText
from claimline.ports.budget import Budget

_FONTS = (
    "VeraBd.ttf", "Vera.ttf", "DejaVuSerif.ttf", "DejaVuSansMono-Bold.ttf",
    "DejaVuSansCondensed-BoldOblique.ttf", "_ab_____.pfb", "_er_____.pfb",
)  # fmt: skip
_PLACES = "Orla Wexford Hanley Imber Norrick Alder Tamsin Brell Corve Illing Quarne".split()
_SENTENCES = (
    "The {place} dam is {n} metres tall",
    "The {place} bridge opened to traffic in {year}.",
    "{place} mill employs {n:,},000 weavers",
    "Rents in {place} rose by {small}% last year",
    "The {place} tunnel cost ${small} billion to build.",
    "Le barrage de {place} a été achevé en {year}",
)
_CLIPS, _CAPTIONS, _SECONDS_EACH = 20, 5, 4


def screen(seed: int = 1) -> Iterator[Row]:
    from claimline.inputs.media import _screen
    from claimline.inputs.media.lab import LocalMediaLab

    tally, ours, length = Counter[str](), 0.0, _CAPTIONS * _SECONDS_EACH
    with scratch() as folder:
        lab = LocalMediaLab(folder)
        for number in range(_CLIPS):
            path, shown = _clip(folder / "clip.mp4", number, random.Random(f"{seed} {number}"))
            if not number:
                lab.look(path, Budget())  # Loads the models.
            began = time.process_time()
            read = lab.look(path, Budget()).screen or ()
            middle = time.process_time()
            with patch.object(_screen.ScreenReader, "see"):
                lab.look(path, Budget())
            ours += (middle - began) - (time.process_time() - middle)
            tally += _marks(shown, read)
    total = _CLIPS * _CAPTIONS
    once = tally["once"]
    yield Row(
        "Sentences read rightly, once", f"{once} of {total}", "", "≥ 90%", once >= 0.9 * total
    )
    yield Row(
        "Misread figures not marked doubtful", str(tally["misread"]), "", "0", not tally["misread"]
    )
    yield Row("Right figures marked doubtful", str(tally["doubted"]))
    yield Row("Logos, tickers and fragments taken for sentences", str(tally["stray"]))
    yield ratio(
        "Reading the screen, against the clips' length: CPU", ours, _CLIPS * length, "s", most=0.1
    )


def _clip(path: Path, number: int, chance: random.Random) -> tuple[Path, list]:
    from tests.support.samples.screen import BACKGROUNDS, UPRIGHT, WIDE, Caption, write_clip

    font, size = _FONTS[number % len(_FONTS)], chance.choice((24, 32, 44, 60))
    captions = []
    for n, wording in enumerate(chance.sample(_SENTENCES, _CAPTIONS)):
        text = wording.format(
            place=chance.choice(_PLACES),
            n=chance.randrange(11, 999),
            year=chance.randrange(1811, 2020),
            small=chance.randrange(11, 199) / 10,
        )
        text = text.upper() if number % 3 == 2 else text
        end = (n + 1) * _SECONDS_EACH - chance.choice((0, 0, 1))
        captions.append(Caption(text, n * _SECONDS_EACH, end, chance.uniform(0.3, 0.7), size, font))
    ticker = Caption(
        "Shares fell 3% in Corve on Monday as 12 mills closed. " * 8, y=0.96, size=22, scroll=90
    )
    extras = [Caption("VALLEY NEWS", y=0.05, size=26), ticker] if number % 4 < 2 else []
    frame, background = (WIDE, UPRIGHT)[number % 2], BACKGROUNDS[number % len(BACKGROUNDS)]
    seconds = _CAPTIONS * _SECONDS_EACH
    return write_clip(path, seconds, captions + extras, frame, background, fps=6), captions


def _marks(shown: list, read: tuple[ScreenText, ...]) -> Counter[str]:
    def figures(text: str) -> list[str]:
        return re.findall(r"\d+(?:[.,]\d+)*", text)

    tally, rest = Counter[str](), list(read)
    for caption in shown:
        then = [each for each in read if caption.start <= each.stay.time < caption.end]
        right = [each for each in then if words(each.text) == words(caption.text)]
        tally["once"] += len(right) == 1 and len(then) == 1
        for each in then:
            is_doubted = bool(figures(" ".join(each.doubtful)))
            is_right = set(figures(each.text)) <= set(figures(caption.text))
            tally["misread"] += not (is_right or is_doubted)
            tally["doubted"] += is_right and is_doubted
        rest = [each for each in rest if each not in then[:1]]
    return tally + Counter(stray=len(rest))
