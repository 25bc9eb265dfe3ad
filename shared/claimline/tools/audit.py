"""Checking a report against its own evidence: every derived figure, and every receipt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from claimline.evidence.receipts import find_quotation, link_to, page_in, page_of, text_key
from claimline.evidence.statistics.receipts import is_in, is_rightly_worked, lines_of
from claimline.evidence.urls import canonical_url
from claimline.language.text import normalise
from claimline.method.constants import MAX_QUOTATIONS
from claimline.method.ids import sha256
from claimline.method.model import Model
from claimline.method.report.cells import TableFigures
from claimline.method.report.own_documents import (
    given_publisher,
    is_own_document,
    own_file,
    own_publisher,
)
from claimline.method.report.report import Report
from claimline.method.report.source import Admission, Nearest, Publisher, Receipt, Source
from claimline.method.report.speakers import speaker_totals
from claimline.method.scoring.conclude import conclude
from claimline.method.scoring.risk import recorded_band
from claimline.method.text import counted, listed, shorten
from claimline.pipeline.second_pass.judging import TITLE_CHARS
from claimline.pipeline.second_pass.reading import DocumentLookup
from claimline.ports.evidence import Document, SourcePolicy, TableShelf
from claimline.ports.storage import Blobs, read_blob

# Wording may be improved between releases; the facts that it is made from are compared.
_PROSE = ("explanation", "uncertainty", "rubric", "items", "messages", "remarks")

_Cited = Source | Nearest


class Difference(Model):
    kind: Literal[
        "recomputed",
        "wrong_receipt",
        "page_changed",
        "text_missing",
        "policy",
        "quote",
        "headline",
        "altered",
    ]
    where: str
    detail: str


class Audit(Model):
    agrees: bool
    receipts: int
    """How many were found again, word for word."""
    nearest: int = 0
    """The same, of nearest sentences."""
    differences: tuple[Difference, ...]
    changed_pages: tuple[str, ...]
    """Pages that have changed, though the text that we kept still bears their receipts out."""
    lacks: tuple[str, ...] = ()
    """What this machine does not have, which may be all that is wrong."""
    shows: tuple[str, ...] = ()
    """For a proof: what the audit of it does and does not establish."""


@dataclass(frozen=True)
class Auditor:
    policy: SourcePolicy
    blobs: Blobs | None
    current: DocumentLookup
    """The text at an address today, where that can be had."""
    texts: Mapping[str, bytes] = field(default_factory=dict)
    """In place of `blobs`, by their SHA-256."""
    extracts: Mapping[str, bytes] = field(default_factory=dict)
    """Parts of texts, by the whole's SHA-256, which so cannot be checked."""
    tables: TableShelf | None = None

    def audit(self, report: Report) -> Audit:
        if report.risk.shown_band is None:
            # Method 1.0 stored none.
            shown = recorded_band(report.risk.band, report)
            report = report.but(risk=report.risk.but(shown_band=shown))
        # The first release stored no totals for speakers.
        report = report.but(speakers=report.speakers or speaker_totals(report.passages))
        stated, recomputed = (each.model_dump(mode="json") for each in (report, conclude(report)))
        differences = [*_compare(stated, recomputed, ""), *_unspoken_quotes(report)]
        changed: list[str] = []
        found: Counter[type[_Cited]] = Counter()
        faulty: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for where, source in _cited(report):
            faults = [*self._policy_faults(source), *self._receipt_faults(source, changed)]
            differences += [fault.but(where=where) for fault in faults]
            found[type(source)] += not faults
            for fault in faults:
                faulty[fault.kind][source.url] = None
        return Audit(
            agrees=not differences,
            receipts=found[Source],
            nearest=found[Nearest],
            differences=tuple(differences),
            changed_pages=tuple(dict.fromkeys(changed)),
            lacks=tuple(_lacks([*faulty["policy"]], [*faulty["text_missing"]])),
        )

    def _policy_faults(self, source: _Cited) -> Iterator[Difference]:
        if is_own_document(source.url):
            # Whether to trust them was the user's choice at the time, so either tier is right.
            admission = Admission(publisher=own_publisher(source.url, trusted=True))
        elif (receipt := _receipt_of(source)) and receipt.text_kind == "given":
            admission = Admission(publisher=given_publisher(canonical_url(source.url) or ""))
        elif receipt and receipt.trusted:
            admission = self.policy.admission(source.url, trusted=True)
        else:
            admission = self.policy.admission(source.url)
        if admission.publisher is None:
            detail = f"{source.url} is not accepted as a source ({admission.reason})."
        elif source.tier < admission.publisher.tier:
            detail = f"{source.url} is tier {admission.publisher.tier}, not {source.tier}."
        elif not _rightly_named(source, admission.publisher):
            detail = f"{source.url} belongs to {admission.publisher.name}, not {source.publisher}."
        else:
            return
        yield Difference(kind="policy", where="", detail=detail)

    def _receipt_faults(self, source: _Cited, changed: list[str]) -> Iterator[Difference]:
        receipt = _receipt_of(source)
        if receipt is None:
            yield Difference(kind="wrong_receipt", where="", detail="It has no receipt.")
            return
        if source.figures:
            yield from self._cell_faults(source, receipt, source.figures, changed)
            return
        page = self.current(source.url)
        text = self._kept_text(receipt)
        if page is not None and sha256(page.text) == receipt.sha256:
            text = page.text
            if receipt.text_kind in ("page", "scan"):
                yield from _headline_faults(source, receipt, page)
        elif page is not None and receipt.text_kind in ("page", "scan") and text is not None:
            changed.append(source.url)
        if text is None:
            yield _without_the_text(source, receipt, page.text if page else None)
        elif not _holds(text, receipt):
            detail = f"“{receipt.whole}” is not in the text retrieved from {source.url}."
            yield Difference(kind="wrong_receipt", where="", detail=detail)
        elif receipt.file != own_file(source.url):
            detail = f"The receipt names the file {receipt.file}, but is from {source.url}."
            yield Difference(kind="wrong_receipt", where="", detail=detail)
        elif not _leads_there(source.url, receipt):
            detail = "The receipt's link does not lead to its quotation at the source's address."
            yield Difference(kind="wrong_receipt", where="", detail=detail)

    def _cell_faults(
        self, source: _Cited, receipt: Receipt, figures: TableFigures, changed: list[str]
    ) -> Iterator[Difference]:
        """Yield a difference if a table receipt's cells are not in the table or its kept copy, or
        its sums are wrong.
        """
        tables = self.tables.tables_at(source.url) if self.tables else []
        in_the_table = any(is_in(each.series, figures) for each in tables)
        text = self._kept_text(receipt)
        # An editor may take another side than the sums do.
        stance = source.stance if isinstance(source, Source) and not source.by_editor else None
        if not in_the_table and text is None:
            gone = Difference(
                kind="page_changed", where="", detail=f"The cells are not in {source.url} now."
            )
            yield gone if tables else _without_the_text(source, receipt, None)
            return
        is_kept = text is None or {*"\n".join(lines_of(figures)).split("\n")} <= {*text.split("\n")}
        if not is_kept or receipt.quote != figures.quote:
            detail = f"The cells of “{figures.series}” are not those retrieved from {source.url}."
        elif not is_rightly_worked(figures, stance):
            detail = f"The cells do not give the working or the stance: {figures.working}"
        elif (receipt.link, receipt.file) != (source.url, own_file(source.url)):
            detail = "The receipt's link does not lead to the source's address."
        else:
            changed += [source.url] if tables and not in_the_table else []
            return
        yield Difference(kind="wrong_receipt", where="", detail=detail)

    def _kept_text(self, receipt: Receipt) -> str | None:
        if not (
            receipt.sha256.isascii() and receipt.sha256.isalnum() and len(receipt.sha256) == 64
        ):
            return None
        if receipt.private and receipt.sha256 in self.extracts:
            return self.extracts[receipt.sha256].decode(errors="replace")
        key = text_key(receipt.sha256)
        kept = read_blob(self.blobs, key) if self.blobs else self.texts.get(receipt.sha256)
        return (
            kept.decode(errors="replace")
            if kept is not None and sha256(kept) == receipt.sha256
            else None
        )


def receipts_in(report: Report) -> Iterator[tuple[str, Receipt]]:
    """Yield every receipt in a report, with the address that it is from."""
    for _, cited in _cited(report):
        if receipt := _receipt_of(cited):
            yield cited.url, receipt


def figures_in(report: Report) -> dict[str, TableFigures]:
    """Return the figures of each table that a report cites, by its receipt's hash."""
    cited = ((_receipt_of(each), each.figures) for _, each in _cited(report))
    return {receipt.sha256: figures for receipt, figures in cited if receipt and figures}


def _receipt_of(cited: _Cited) -> Receipt | None:
    return cited if isinstance(cited, Nearest) else cited.receipt


def _leads_there(url: str, receipt: Receipt) -> bool:
    """Return whether each link in a receipt is the one that opens its page at its quotation.

    Only the first one's page is on record.
    """
    return receipt.link == link_to(url, receipt.quote, receipt.page) and all(
        each.link == link_to(url, each.quote, page_in(each.link)) for each in receipt.also
    )


def _lacks(unapproved: list[str], unseen: list[str]) -> Iterator[str]:
    if hosts := sorted(
        {urlsplit(url).hostname or url for url in filter(canonical_url, unapproved)}
    ):
        yield f"The publishers.toml that the check used, for its entries on {listed(hosts)}."
    if unseen:
        yield f"The retrieved text of {counted(len(unseen), 'source')}."


def _rightly_named(source: _Cited, publisher: Publisher) -> bool:
    # A paper is named by its record's journal. A nearest sentence keeps no DOI, only the tier.
    paper = source.tier == 1 if isinstance(source, Nearest) else source.work.startswith("doi:")
    return source.publisher == publisher.name or (paper and not is_own_document(source.url))


def _headline_faults(source: _Cited, receipt: Receipt, page: Document) -> Iterator[Difference]:
    """Yield a difference for each of a source's title, date and page number that its page does not
    bear out.

    `page` has the very text that was retrieved. A date may come from a paper's record.
    """
    date = source.date if isinstance(source, Source) else page.date
    for name, stated, actual in (
        ("title", source.title, shorten(page.title, TITLE_CHARS)),
        ("date", date, page.date or date),
        ("page", receipt.page, receipt.page and page_of(page, receipt.quote)),
    ):
        if stated != actual:
            detail = f"The {name} of {source.url} is “{actual}”, not “{stated}”."
            yield Difference(kind="headline", where="", detail=detail)


def _holds(text: str, receipt: Receipt) -> bool:
    quotes = [each.quote for each in receipt.quotations]
    found = (find_quotation(text, quote) is not None and quote in text for quote in quotes)
    return len(quotes) <= MAX_QUOTATIONS and all(found)


def _without_the_text(source: _Cited, receipt: Receipt, today: str | None) -> Difference:
    if today is None:
        detail = (
            f"The text retrieved from {source.url} is not here. "
            "Give the --data-dir or --library that the check used."
        )
        return Difference(kind="text_missing", where="", detail=detail)
    state = "is still in it" if _holds(today, receipt) else "is not in it now"
    detail = f"{source.url} is not the text that was retrieved. The quotation {state}."
    return Difference(kind="page_changed", where="", detail=detail)


def _cited(report: Report) -> Iterator[tuple[str, _Cited]]:
    groups = [(f"passages[{n}].sources", p.sources) for n, p in enumerate(report.passages)]
    for path, sources in (*groups, ("unplaced_sources", report.unplaced_sources)):
        for number, source in enumerate(sources):
            if source.state == "verified":
                yield f"{path}[{number}]", source
    for n, passage in enumerate(report.passages):
        for number, nearest in enumerate(passage.nearest):
            yield f"passages[{n}].nearest[{number}]", nearest


def _unspoken_quotes(report: Report) -> Iterator[Difference]:
    spoken = normalise(" ".join(segment.text for segment in report.observed.segments))
    shown = normalise(" ".join(each.text for each in report.observed.screen or ()))
    for number, passage in enumerate(report.passages):
        if shown and passage.timing == "screen" and normalise(passage.quote) not in shown:
            detail = f"“{passage.quote}” is not among the words read on the screen."
            yield Difference(kind="quote", where=f"passages[{number}].quote", detail=detail)
        if spoken and passage.timing == "transcript" and normalise(passage.quote) not in spoken:
            detail = f"“{passage.quote}” is not in the transcript."
            yield Difference(kind="quote", where=f"passages[{number}].quote", detail=detail)


def _compare(stated: Any, recomputed: Any, path: str) -> Iterator[Difference]:
    if isinstance(stated, dict) and isinstance(recomputed, dict):
        for key in stated:
            if key not in _PROSE:
                yield from _compare(stated[key], recomputed.get(key), f"{path}.{key}".lstrip("."))
    elif (
        isinstance(stated, list) and isinstance(recomputed, list) and len(stated) == len(recomputed)
    ):
        for number, pair in enumerate(zip(stated, recomputed, strict=True)):
            yield from _compare(*pair, f"{path}[{number}]")
    elif stated != recomputed:
        detail = f"The report says {stated}; the method gives {recomputed}."
        yield Difference(kind="recomputed", where=path, detail=detail)
