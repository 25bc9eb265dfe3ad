"""Checking a draft's new version: a claim that has not changed keeps its result and its rulings."""

from collections.abc import Callable

from claimline.evidence.receipts import find_quotation, text_key
from claimline.method.claims import likeness, same_claim, same_figures
from claimline.method.ids import sha256
from claimline.method.passage import EarlierClaim, Passage
from claimline.method.report import Report, Since
from claimline.method.revision import predecessors
from claimline.method.ruling import EditorRuling
from claimline.method.rulings import place_rulings, without_rulings
from claimline.method.score import scored
from claimline.method.source import Receipt
from claimline.pipeline.reading import DocumentLookup
from claimline.pipeline.reuse import with_result_of
from claimline.ports.storage import Blobs, read_blob

_DOUBTS = ("unknown_subject", "unmeasured_language", "citations", "withdrawn")

Holds = Callable[[str, Receipt], bool]
"""Whether a receipt from this address can still be found in text that we retrieved."""


def with_old_results(draft: Report, old: Report, holds: Holds) -> Report:
    """`draft` has not had its second pass. With a new source or engine, greys are checked again."""
    was = predecessors(without_rulings(old).passages, draft.passages)

    def carried(passage: Passage) -> Passage:
        before = was.get(passage.id)
        if before is None or not passage.needs_check or not _is_unchanged(before, passage):
            return passage
        if before.unfinished or (before.colour == "grey" and old.setup != draft.setup):
            return passage
        found = tuple(each for each in before.sources if each.origin != "community")
        receipts = [(s.url, s.receipt) for s in found] + [(n.url, n) for n in before.nearest]
        if not all(receipt and holds(url, receipt) for url, receipt in receipts):
            return passage
        same = (
            passage
            if same_claim(before.claim or "", passage.claim or "")
            else passage.but(claim=before.claim)
        )
        result = with_result_of(before.but(sources=found), same, draft.video.id)
        return result.but(**{name: getattr(before, name) for name in _DOUBTS})

    return draft.but(passages=tuple(map(carried, draft.passages)))


def compared_with(report: Report, old: Report) -> Report:
    """Not yet concluded."""
    was = predecessors(old.passages, report.passages)
    followed = {each.id for each in was.values()}
    removed = (_as_it_was(each) for each in scored(old.passages) if each.id not in followed)
    passages = (
        each.but(was=_as_it_was(was[each.id]) if each.id in was else None)
        for each in report.passages
    )
    return report.but(passages=tuple(passages), since=Since(removed=tuple(removed)))


def rulings_that_apply(report: Report, old: Report) -> list[EditorRuling]:
    places = place_rulings(without_rulings(report), old.rulings).places
    return [ruling for ruling, passage_id in places if passage_id and not ruling.undone]


def receipt_checker(blobs: Blobs, library: DocumentLookup | None) -> Holds:
    """Anyone may have edited an old report, and a library's page may have changed."""

    def holds(url: str, receipt: Receipt) -> bool:
        if not (
            receipt.sha256.isascii() and receipt.sha256.isalnum() and len(receipt.sha256) == 64
        ):
            return False
        page, key = library(url) if library else None, text_key(receipt.sha256)
        text = page.text.encode(errors="replace") if page else read_blob(blobs, key)
        if text is None or sha256(text) != receipt.sha256:
            return False
        if not blobs.exists(key):
            blobs.write(key, [text])
        return find_quotation(text.decode(), receipt.quote) is not None

    return holds


def _is_unchanged(before: Passage, after: Passage) -> bool:
    one, other = before.claim or "", after.claim or ""
    # A model may word the claim of the very same sentence otherwise on another day.
    same_words = before.quote == after.quote and not (before.resolved or after.resolved)
    reworded = same_words and same_figures(one, other) and likeness(one, other) > 0.5
    cited = [[each.url for each in passage.citations] for passage in (before, after)]
    same_setting = cited[0] == cited[1] and before.speaker == after.speaker
    return same_setting and (same_claim(one, other) or reworded)


def _as_it_was(passage: Passage) -> EarlierClaim:
    return EarlierClaim(claim=passage.claim or "", colour=passage.colour)
