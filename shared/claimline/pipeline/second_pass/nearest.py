"""The sentences that a grey passage shows: near the claim, and about the same subject."""

import re
from collections.abc import Iterator, Sequence

from claimline.evidence.ranking import Ranked
from claimline.evidence.receipts import find_receipt
from claimline.evidence.split_text import split
from claimline.language.stems import stems
from claimline.method.report.source import Nearest, Source
from claimline.pipeline.second_pass.reading import Publication
from claimline.ports.engine import Finding

_LATER_WORD = re.compile(r"(?<=\w )\w+")


def nearest(
    claim: str,
    publications: Sequence[Publication],
    titles: Sequence[str],
    ranking: Sequence[Ranked],
    findings: Sequence[Finding],
) -> tuple[Nearest, ...]:
    """Choose the sentences to show beside a grey claim, best first, each found in its document as a
    receipt is.
    """
    excluded = {finding.number - 1 for finding in findings if finding.excluded}
    if any(finding.nearest is not None for finding in findings):
        near = [(f.number - 1, sentence) for f in findings for sentence in f.nearest or ()]
        if any(finding.declined == "unknown_subject" for finding in findings):
            # Each of the subjects that fit has a turn, so that a reader sees the disagreement.
            near = [*((f.number - 1, f.nearest[0]) for f in findings if f.nearest), *near]
    else:
        near = list(_by_rank(claim, publications, ranking))
    found: dict[str, Nearest] = {}
    for number, sentence in near:
        publication = publications[number]
        if number not in excluded and (receipt := find_receipt(publication.document, sentence)):
            shown = Nearest(
                **dict(receipt),
                url=publication.document.url,
                title=titles[number],
                publisher=publication.publisher,
                tier=publication.tier,
                date=publication.document.date,
            )
            found.setdefault(receipt.quote, shown)
    return tuple(found.values())


def set_aside(source: Source) -> Nearest | None:
    """Turn a source that has lost its stance into a nearest sentence, which takes no side."""
    about = source.model_dump(include={"url", "title", "publisher", "tier", "date"})
    return Nearest(**dict(source.receipt), **about) if source.receipt else None


def _by_rank(
    claim: str, publications: Sequence[Publication], ranking: Sequence[Ranked]
) -> Iterator[tuple[int, str]]:
    for each in ranking:
        document, index = publications[each.document].document, each.sentence
        text = split(document.text)
        around = f"{document.title} {text.run(max(index - 1, 0), index)}"
        if each.near and _has_the_name(claim, around):
            yield each.document, text.run(index, index)


def _has_the_name(claim: str, text: str) -> bool:
    """Return whether a text has the claim's first name, for a judge that does not say what a
    sentence is about.
    """
    name = next((word for word in _LATER_WORD.findall(claim) if word.istitle()), "")
    return stems(name) <= stems(text)
