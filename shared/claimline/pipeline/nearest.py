"""The sentences that a grey passage shows: near the claim, and about the same subject."""

import re
from collections.abc import Sequence

from claimline.evidence.ranking import Ranked
from claimline.evidence.receipts import find_receipt
from claimline.evidence.split_text import split, stems
from claimline.method.source import Nearest
from claimline.pipeline.reading import Publication
from claimline.ports.engine import Finding

# Out of its context, a quoted myth or a retracted finding reads as the publisher's own word.
_MISLEADING = ("another_subject", "instruction", "hearsay", "taken_back")
_LATER_WORD = re.compile(r"(?<=\w )\w+")


def nearest(
    claim: str,
    publications: Sequence[Publication],
    titles: Sequence[str],
    ranking: Sequence[Ranked],
    findings: Sequence[Finding],
) -> tuple[Nearest, ...]:
    """Best first, each found in its document as a receipt is."""
    outcomes = {(f.number - 1, c.sentence): c.outcome for f in findings for c in f.considered}
    excluded = {finding.number - 1 for finding in findings if finding.excluded}
    found: dict[str, Nearest] = {}
    for number, index, near, *_ in ranking:
        publication = publications[number]
        document = publication.document
        text = split(document.text)
        sentence = text.run(index, index)
        outcome = outcomes.get((number, sentence))
        if not near or number in excluded or outcome in _MISLEADING:
            continue
        around = f"{document.title} {text.run(max(index - 1, 0), index)}"
        if (outcome or _has_the_name(claim, around)) and (
            receipt := find_receipt(document, sentence)
        ):
            shown = Nearest(
                **dict(receipt),
                url=document.url,
                title=titles[number],
                publisher=publication.publisher,
                tier=publication.tier,
            )
            found.setdefault(receipt.quote, shown)
    return tuple(found.values())


def _has_the_name(claim: str, text: str) -> bool:
    """For a judge that does not say what a sentence is about: the claim's first name is there."""
    name = next((word for word in _LATER_WORD.findall(claim) if word.istitle()), "")
    return stems(name) <= stems(text)
