"""What the safeguards cost: stances that people labelled right, and that code would drop."""

import hashlib
import json
from collections.abc import Iterator

from bench.harness import Row
from claimline.figures.checking import Figures
from claimline.figures.said import Said
from tests.support.public_data import DATA

_SETS = {
    "stance-climate-fever": "en",
    "stance-factcheck-bench": "en",
    "stance-abstracts": "en",
    "stance-rte3-fr": "fr",
    "trivia/claims": "en",
}
_SUPPORTS = {"supports": True, "true": True, "contradicts": False, "false": False}
_LONGEST_RECEIPT = 1800
_MOST_LOST = 0.002


def kept() -> Iterator[Row]:
    what = "Right stances that the safeguards drop"
    if not DATA.is_dir():
        yield Row(what, "needs ../shared/data")
        return
    lost = [bool(figures.objection(supports=supports)) for figures, supports in _labelled()]
    holds = sum(lost) <= _MOST_LOST * len(lost)
    yield Row(what, f"{sum(lost)} of {len(lost):,}", "", f"≤ {_MOST_LOST:.1%}", holds)


def _labelled() -> Iterator[tuple[Figures, bool]]:
    """Yield the half of each set that nobody looked at while the rules were written."""
    for name, language in _SETS.items():
        lines = (DATA / "eval" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        for row in map(json.loads, lines):
            evidence = row["evidence"]
            quote = evidence if isinstance(evidence, str) else "".join(evidence[:1])
            is_unseen = hashlib.sha256(row["claim"].encode()).digest()[0] % 2
            if is_unseen and row["label"] in _SUPPORTS and 0 < len(quote) <= _LONGEST_RECEIPT:
                figures = Figures(Said(row["claim"], language), Said(quote, language))
                yield figures, _SUPPORTS[row["label"]]
