"""`python -m bench.calibrate`: fits the judge's weights and thresholds, and writes its file.

It reads only the half of each set that is for fitting, and the first script.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

from bench import labelled
from bench.labelled import ABSTRACTS, CITED, CLIMATE, FRENCH, STANCES, WEB, Bench
from claimline.engines.local import judge
from claimline.language.text import words

SCRIPT, TRIVIA, NEWS = "script", "trivia", "news"
_HEADER = "# Written by `python -m bench.calibrate`. The method is in docs/accuracy.md.\n"
_RIDGE, _NEWTON_STEPS = 2.0, 25


class Example(NamedTuple):
    source: str
    family: str
    side: str
    features: dict[str, float]
    is_right: bool


@contextmanager
def _recording() -> Iterator[dict[str, list[tuple[str, str, dict[str, float]]]]]:
    """Yield what the judge weighs, by the claim's words."""
    seen, is_sure = defaultdict(list), judge.is_sure

    def record(reading, features) -> bool:
        page = reading.page
        seen[_key(page.claim.text)].append((page.family, reading.side, features))
        return is_sure(reading, features)

    with patch.object(judge, "is_sure", record):
        yield seen


def _key(claim: str) -> str:
    return " ".join(words(claim))


def examples(bench: Bench) -> Iterator[Example]:
    """Yield each reading that no veto stopped, and whether its side is the label's."""
    for name in (WEB, CLIMATE, ABSTRACTS, CITED, FRENCH):
        for pair in labelled.sample(name, fitting=True):
            with _recording() as seen:
                bench.stance(pair)
            yield from _labelled(name, pair.label, *seen.values())
    for row in labelled.news_claims(fitting=True):
        with _recording() as seen:
            bench.verdict(row["claim"])
        yield from _labelled(NEWS, STANCES.get(row["label"]), *seen.values())
    talks = {
        TRIVIA: lambda: bench.trivia(labelled.trivia_claims(fitting=True)),
        SCRIPT: lambda: bench.script(labelled.SCRIPT),
    }
    for name, talk in talks.items():
        with _recording() as seen:
            claims = talk().claims
        for claim in claims:
            readings = (seen[_key(each)] for each in claim.checked_as)
            yield from _labelled(name, STANCES.get(claim.label), *readings)


def _labelled(source: str, label: str | None, *readings: list) -> Iterator[Example]:
    for family, side, features in (each for found in readings for each in found):
        yield Example(source, family, side, features, side == label)
