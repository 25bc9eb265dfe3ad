"""Finding a quotation in text that we retrieved. No receipt, no verified source."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote as percent_encode
from urllib.parse import urldefrag

from claimline.documents.pictures import ILLEGIBLE
from claimline.evidence.split_text import SplitText, split, squeezed
from claimline.language import detect
from claimline.language.negation import negations
from claimline.language.text import words
from claimline.method.constants import MAX_QUOTATIONS, RECEIPT_MAX_CHARS, RECEIPT_MAX_SENTENCES
from claimline.method.ids import sha256
from claimline.method.report.own_documents import is_own_document, own_file
from claimline.method.report.source import Quotation, Receipt
from claimline.ports.evidence import Document

_MIN_CHARS = 10
_MIN_SHARE_QUOTED = 0.6
_MAX_PLACES = 50
_LINK_WORDS = 5
_LANGUAGE_CHARS = 2000
_ELLIPSES = ("...", "…")
_SENTENCE_ENDS = tuple(".!?。！？।؟")
_CLOSERS = "\"'”’»)] \u00a0\u202f"


def find_receipt(document: Document, quotation: str, *also: str) -> Receipt | None:
    """Return the receipt for these quotations, or None unless the document holds every one."""
    found = [_quotation(document, each) for each in (quotation, *also)]
    if not all(found) or len(found) > MAX_QUOTATIONS:
        return None
    first, *others = dict.fromkeys(filter(None, found))
    return Receipt(
        quote=first.quote,
        retrieved_at=document.retrieved_at,
        sha256=sha256(document.text),
        link=first.link,
        also=tuple(others),
        text_kind="scan"
        if any(_is_scanned(document, q.quote) for q in (first, *others))
        else document.text_kind,
        language=_language_of(first.quote, document),
        file=own_file(document.url),
        page=page_of(document, first.quote),
        trusted=document.trusted and not is_own_document(document.url),
    )


def _quotation(document: Document, words: str) -> Quotation | None:
    found = find_quotation(document.text, words)
    if found is None or (document.text_kind == "excerpt" and _is_cut_short(found)):
        return None
    if document.scanned_pages and ILLEGIBLE in found:
        return None
    return Quotation(quote=found, link=link_to(document.url, found, page_of(document, found)))


def _is_scanned(document: Document, quotation: str) -> bool:
    """Return whether any part of a quotation lies on a scanned page of its document."""
    start = document.text.find(quotation)
    later = (page for at, page in document.page_starts if start < at < start + len(quotation))
    pages = {page_of(document, quotation), *later}
    # A document that was joined from several files has no pages, and any of it may be the scan.
    return any(None in pages or page in pages for page in document.scanned_pages)


def _language_of(quotation: str, document: Document) -> str | None:
    language = document.language or detect(document.text[:_LANGUAGE_CHARS])
    # The detector takes time and memory, which a service that reads only English should not pay.
    if language == "en" and all(c.isascii() for c in quotation if c.isalpha()):
        return language
    return detect(quotation, language)


def page_of(document: Document, quotation: str) -> int | None:
    """Return the page of a PDF on which a quotation begins, or None for any other document."""
    at = document.text.find(quotation)
    return next((page for start, page in reversed(document.page_starts) if start <= at), None)


def find_quotation(text: str, quotation: str) -> str | None:
    """Find the whole sentences of `text` that hold the quotation, in the text's own characters, or
    None.

    A quotation that leaves off the start or end of a sentence is completed, but only if it is most
    of that sentence and left out no negation: otherwise the stance rests on a clipping.
    """
    wanted = squeezed(quotation)
    if not _MIN_CHARS <= len(wanted) <= RECEIPT_MAX_CHARS:
        return None
    fair = (
        whole
        for whole in islice(_sentences_holding(split(text), wanted), _MAX_PLACES)
        if len(whole) <= RECEIPT_MAX_CHARS and _is_fair(quotation, whole)
    )
    return min(fair, key=len, default=None)


def link_to(url: str, quotation: str, page: int | None = None) -> str:
    """Make a link that browsers open at the quotation, highlighted; in an own PDF, at its page."""
    if page is not None and is_own_document(url):
        return f"{url}#page={page}"
    blocks = [block.split() for block in quotation.split("\n") if block.strip()] or [[]]
    if len(blocks) == 1 and len(blocks[0]) <= 2 * _LINK_WORDS:
        terms = blocks
    else:
        # Each term must lie inside one block of the page.
        terms = [blocks[0][:_LINK_WORDS], blocks[-1][-_LINK_WORDS:]]
    # A hyphen is syntax in a text fragment, and `quote` leaves it alone.
    encoded = (percent_encode(" ".join(term), safe="", errors="replace") for term in terms)
    return f"{urldefrag(url).url}#:~:text={','.join(encoded).replace('-', '%2D')}"


def page_in(link: str) -> int | None:
    """Return the page at which a link opens a PDF, if it names one."""
    found = re.search(r"#page=([0-9]{1,9})$", link)
    return int(found[1]) if found else None


def text_key(text_sha256: str) -> str:
    """Return the key under which a receipt's text is stored, so that the receipt
    outlives the page.
    """
    return f"texts/{text_sha256}"


def _sentences_holding(document: SplitText, wanted: str) -> Iterator[str]:
    searchable, ends = document.searchable
    at = searchable.find(wanted)
    while at >= 0:
        first, last = bisect_right(ends, at), bisect_left(ends, at + len(wanted))
        if last - first < RECEIPT_MAX_SENTENCES:
            yield document.run(first, last)
        at = searchable.find(wanted, at + 1)


def _is_fair(quotation: str, whole: str) -> bool:
    if len(squeezed(quotation)) < _MIN_SHARE_QUOTED * len(squeezed(whole)):
        return False
    quoted, all_words = words(quotation), words(whole)
    # Cut inside a word, "21.5 million" reads "1.5 million" and "unsafe" reads "safe".
    if squeezed(quotation) != squeezed(whole) and not set(quoted) <= set(all_words):
        return False
    return negations(quotation) == negations(whole)


def _is_cut_short(sentences: str) -> bool:
    """Return whether some sentences begin or end in the middle.

    A provider's excerpt is cut to length, and half a sentence can say the opposite.
    """
    if any(mark in sentences for mark in _ELLIPSES) or sentences.split()[0].islower():
        return True
    return not sentences.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS)
