"""Reading a publication from the live web."""

from datetime import UTC, datetime

import httpx

from claimline.evidence.extract import Extract
from claimline.evidence.reader._robots import Robots
from claimline.evidence.reader.addresses import Refused, is_within, plain_url
from claimline.evidence.reader.fetch import TooManyRedirects, follow, raise_if_passing
from claimline.evidence.reader.http import Garbled, Http, Reply, TooLarge, time_limit
from claimline.method.constants import MAX_PAGE_BYTES, MAX_PDF_BYTES, MAX_REDIRECTS, MB
from claimline.method.messages import message
from claimline.ports.budget import Budget
from claimline.ports.evidence import Document, NotASource, SourcePolicy

_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.1"
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "application/octet-stream")
_MEDIA_TYPES = ("audio/", "video/", "application/vnd.apple.mpegurl", "application/dash+xml")
_PDF_MARK = b"%PDF-"
_DOI_RESOLVER = "doi.org"


class WebReader:
    """Fetches a page or a PDF and extracts its text.

    It is thread-safe. `http` comes from `guarded_http`, and `seconds` is the most that a page may
    take.
    """

    def __init__(self, policy: SourcePolicy, http: Http, seconds: float) -> None:
        self._policy = policy
        self._http = http
        self._seconds = seconds
        self._robots = Robots(http, lambda url: policy.admission(str(url)).accepted)

    def read(self, url: str, budget: Budget) -> Document:
        try:
            with time_limit(budget, self._seconds, message("page.itself", "The page")) as step:
                return self._read(url, step)
        except Refused as refusal:
            raise NotASource("invalid_url", str(refusal)) from None
        except TooManyRedirects:
            why = message(
                "page.redirects", "The address redirects more than {n} times.", n=MAX_REDIRECTS
            )
        except TooLarge:
            why = message(
                "page.large",
                "The page is over the limit of {page} MB ({pdf} MB for a PDF).",
                page=MAX_PAGE_BYTES // MB,
                pdf=MAX_PDF_BYTES // MB,
            )
        except Garbled:
            why = message("page.garbled", "The page's compression is broken or unknown.")
        raise NotASource("unreadable", why)

    def _read(self, link: str, budget: Budget) -> Document:
        asked = plain_url(link)

        def admit(url: httpx.URL) -> None:
            if url.raw_path == b"/" and asked.path not in ("/", "/index.html"):
                raise NotASource(
                    "not_found", message("page.gone", "The page is gone: it leads to a front page.")
                )
            self._admit(url, budget)

        with follow(self._http, link, _ACCEPT, admit, budget) as reply:
            _check(reply)
            body = _body(reply)
        retrieved_at = datetime.now(UTC)
        found = _extract(body, reply, budget)
        if not found.title:
            raise NotASource("unreadable", message("page.no_title", "The page has no title."))
        return Document(
            url=str(reply.url),
            title=found.title,
            text=found.text,
            date=found.date,
            doi=found.doi,
            stated_url=found.stated_url,
            retrieved_at=retrieved_at,
        )

    def _admit(self, url: httpx.URL, budget: Budget) -> None:
        if is_within(url, _DOI_RESOLVER):
            return
        admission = self._policy.admission(str(url))
        if not admission.accepted:
            why = message(
                "page.not_accepted",
                "The source policy does not accept this address at {host}.",
                host=url.host,
            )
            raise NotASource(admission.reason or "not_approved", why)
        if not self._robots.allow(url, budget):
            raise NotASource(
                "unreadable",
                message(
                    "page.robots", "The robots.txt of {host} forbids this page.", host=url.host
                ),
            )


def _check(reply: Reply) -> None:
    host = reply.url.host
    if reply.headers.get("cf-mitigated") == "challenge":
        raise NotASource(
            "unreadable", message("host.challenge", "{host} asks for proof of a human.", host=host)
        )
    raise_if_passing(reply)
    if reply.status in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
        raise NotASource(
            "not_found",
            message(
                "host.no_page",
                "{host} has no such page ({status}).",
                host=host,
                status=reply.status,
            ),
        )
    if reply.status not in (httpx.codes.OK, httpx.codes.NON_AUTHORITATIVE_INFORMATION):
        raise NotASource(
            "unreadable",
            message("host.answered", "{host} answered {status}.", host=host, status=reply.status),
        )
    if is_within(reply.url, _DOI_RESOLVER):
        raise NotASource("not_found", message("page.dead_doi", "The DOI leads to no publication."))
    if reply.media_type.startswith(_MEDIA_TYPES):
        raise NotASource(
            "audio_or_video", message("page.media", "The address is of an audio or video file.")
        )


def _body(reply: Reply) -> bytes:
    """Read a reply's body within the limit for a page or a PDF.

    Servers label PDFs in many ways, so the first bytes decide which limit holds.
    """
    if reply.announces_more_than(MAX_PDF_BYTES):
        raise TooLarge
    body = bytearray()
    for piece in reply.pieces(MAX_PDF_BYTES):
        body += piece
        if len(body) > MAX_PAGE_BYTES and not _is_pdf(body):
            raise TooLarge
    return bytes(body)


def _is_pdf(body: bytes | bytearray) -> bool:
    return body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(_PDF_MARK)


def _extract(body: bytes, reply: Reply, budget: Budget) -> Extract:
    if _is_pdf(body):
        from claimline.evidence.extract.pdf import read_pdf

        return read_pdf(body, budget)
    if reply.media_type not in _PAGE_TYPES:
        raise NotASource(
            "unreadable",
            message("page.other_kind", "The address is of neither a web page nor a PDF."),
        )
    from claimline.evidence.extract.html import read_html

    return read_html(body, str(reply.url), reply.charset)
