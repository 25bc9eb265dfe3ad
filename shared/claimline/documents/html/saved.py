"""A page as it is saved or sent: the page in a web archive, and its bytes as text."""

import email
import re
from email import policy
from typing import NamedTuple

from w3lib.encoding import html_encoding, to_unicode

from claimline.documents.blocks import Unreadable
from claimline.errors import BadInput
from claimline.method.messages import message
from claimline.system.files import decode, is_utf8

_ARCHIVE = re.compile(rb"content-type:\s*multipart/related", re.IGNORECASE)
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\w-]{1,40}:")


class Saved(NamedTuple):
    data: bytes
    url: str | None = None
    charset: str | None = None


def is_web_archive(data: bytes) -> bool:
    """Return whether some bytes are MHTML, in which a browser saves a page as a single file."""
    return bool(_HEADER.match(data) and _ARCHIVE.search(data, 0, 4096))


def unpacked(data: bytes) -> Saved:
    """Take the HTML page and its original address out of an MHTML archive.

    Any other page stays as it is.
    """
    if not is_web_archive(data):
        return Saved(data)
    try:
        archive = email.message_from_bytes(
            data.lstrip(b"\xef\xbb\xbf \r\n"), policy=policy.compat32
        )
        page = next((p for p in archive.walk() if p.get_content_type() == "text/html"), None)
    except RecursionError:
        page = None
    if page is None or not isinstance(body := page.get_payload(decode=True), bytes):
        raise Unreadable(message("file.empty_archive", "is a web archive with no page in it."))
    url = page["Content-Location"] or archive["Snapshot-Content-Location"]
    return Saved(body, "".join(str(url).split()) if url else None, page.get_content_charset())


def page_text(data: bytes, charset: str | None) -> str:
    """Decode a page's bytes.

    `charset` is the server's label. It ranks below a byte-order mark, above the page's own.
    """
    # w3lib believes a label as browsers do, but pages often say UTF-8 wrongly, or fail to.
    if data.isascii() or not is_utf8(data):
        encoding = html_encoding(charset and f"text/html; charset={charset}", data)
        if encoding != "utf-8" and 0 not in data[:64]:
            data = to_unicode(data, encoding).encode()
    try:
        return decode(data)
    except BadInput:
        raise Unreadable(message("file.not_text", "is not text.")) from None
