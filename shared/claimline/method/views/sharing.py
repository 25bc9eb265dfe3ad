"""A report as anyone but its owner may see it. Every export, proof and published page is one."""

from collections.abc import Callable, Iterator

from claimline.language.text import words
from claimline.method.messages import message
from claimline.method.report.own_documents import UNNAMED_DOCUMENT, is_own_document
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report, Since
from claimline.method.report.source import Nearest, Rejection, Source, Trail
from claimline.method.rulings.ruling import CheckedClaim, EditorRuling
from claimline.method.scoring.uncertainty import uncertainty

_LEFT_OUT = message(
    "left_out_unnamed",
    "Some files were set aside. Only the owner's copy of this report names them.",
)
_ELIDED = "…"


def for_others(report: Report) -> Report:
    """Return the report without what was cut from its draft, or any document that it does not
    quote. Colours, scores and receipts stay as they are."""
    shared = without_earlier_words(report)
    quoted = set(private_documents_in(shared))
    shared = shared.but(
        passages=tuple(_with_only(quoted, each) for each in shared.passages),
        before_rulings=tuple(_with_only(quoted, each) for each in shared.before_rulings),
        rulings=tuple(_ruling_with_only(quoted, each) for each in shared.rulings),
        left_out=(_LEFT_OUT,) if report.left_out else (),
    )
    return report if shared == report else shared.but(uncertainty=uncertainty(shared))


def private_documents_in(report: Report) -> Iterator[str]:
    """Yield the address of each of the owner's documents that the report shows words from."""
    for passage in report.passages:
        cited: tuple[Source | Nearest, ...] = (*passage.sources, *passage.nearest)
        yield from (each.url for each in cited if _is_private(each))
        yield from (each.url for each in passage.checked_before if is_own_document(each.url))


def without_earlier_words(report: Report) -> Report:
    """Return the report with no words of another draft. How each colour changed is kept."""
    if not (report.since or report.rulings or any(p.reused_from for p in report.passages)):
        return report
    said = {word for each in report.observed.segments for word in words(each.text)}
    said |= {word for each in report.passages for word in words(f"{each.quote} {each.claim}")}
    quotes = {each.quote for each in report.passages}
    gone = {each.claim for each in report.since.removed} if report.since else set()
    gone |= {each.was.claim for each in report.passages if each.was}
    gone -= {each.claim for each in report.passages}

    def is_ours(query: str) -> bool:
        return said.issuperset(words(query))

    def passage(one: Passage) -> Passage:
        was = one.was.but(claim="") if one.was and one.was.claim != one.claim else one.was
        # A result that another draft lent was searched for in that draft's words.
        lent = one.reused_from or report.since
        trail = with_queries(one.trail, is_ours) if lent else one.trail
        # The last version's report may lie in the library, where it is read as an archive.
        checks = (c for c in one.checked_before if not (is_own_document(c.url) and c.claim in gone))
        return one.but(was=was, trail=trail, checked_before=tuple(checks))

    def checked(claim: CheckedClaim) -> CheckedClaim:
        own = set(words(claim.claim))
        return claim.but(trail=with_queries(claim.trail, lambda q: own.issuperset(words(q))))

    def ruling(one: EditorRuling) -> EditorRuling:
        if one.video_id == report.video.id:
            return one
        return one.but(
            quote=one.quote if one.quote in quotes else "",
            seen=checked(one.seen),
            corrected=one.corrected and checked(one.corrected),
        )

    since = report.since
    edited = any(p.was and p.was.claim != p.claim for p in report.passages)
    return report.but(
        passages=tuple(map(passage, report.passages)),
        before_rulings=tuple(map(passage, report.before_rulings)),
        rulings=tuple(map(ruling, report.rulings)),
        since=since and Since(withheld=since.withheld or edited or bool(since.removed)),
    )


def with_queries(trail: Trail, may_show: Callable[[str], bool]) -> Trail:
    searches = (
        each if each.by_title or may_show(each.query) else each.but(query=_ELIDED)
        for each in trail.searches
    )
    return trail.but(searches=tuple(searches))


def _is_private(cited: Source | Nearest) -> bool:
    receipt = cited if isinstance(cited, Nearest) else cited.receipt
    return is_own_document(cited.url) or (receipt is not None and receipt.private)


def _with_only(quoted: set[str], passage: Passage) -> Passage:
    checks = (c for c in passage.checked_before if c.url in quoted or not is_own_document(c.url))
    return passage.but(**_evidence(quoted, passage), checked_before=tuple(checks))


def _ruling_with_only(quoted: set[str], ruling: EditorRuling) -> EditorRuling:
    source, corrected = ruling.source, ruling.corrected
    if source and _is_private(source) and source.url not in quoted:
        unnamed = dict.fromkeys(("url", "work", "voice"), UNNAMED_DOCUMENT)
        source = source.but(**unnamed, title="", note="", fingerprint="", receipt=None)
    return ruling.but(
        source=source,
        seen=ruling.seen.but(**_evidence(quoted, ruling.seen)),
        corrected=corrected and corrected.but(**_evidence(quoted, corrected)),
    )


def _evidence(quoted: set[str], claim: Passage | CheckedClaim) -> dict[str, object]:
    def rejection(one: Rejection) -> Rejection:
        if not (one.private or is_own_document(one.url or "")):
            return one
        # The detail may quote a sentence that is no receipt of this report's.
        if one.url in quoted:
            return one.but(detail="")
        title = message("unnamed_document", "One of the owner's documents")
        return Rejection(url=UNNAMED_DOCUMENT, title=title, reason=one.reason)

    return {
        "sources": tuple(s for s in claim.sources if s.url in quoted or not _is_private(s)),
        "nearest": tuple(n for n in claim.nearest if n.url in quoted or not _is_private(n)),
        "trail": claim.trail.but(rejected=tuple(map(rejection, claim.trail.rejected))),
    }
