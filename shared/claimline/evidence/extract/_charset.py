"""A page's bytes as text, when its labels may be missing or wrong."""

from w3lib.encoding import html_encoding, to_unicode

from claimline.errors import BadInput
from claimline.files import decode, is_utf8
from claimline.ports.evidence import NotASource


def page_text(data: bytes, charset: str | None) -> str:
    """`charset` is the server's label. It ranks below a byte-order mark, above the page's own."""
    # w3lib believes a label as browsers do, but pages often say UTF-8 wrongly, or fail to.
    if data.isascii() or not is_utf8(data):
        encoding = html_encoding(charset and f"text/html; charset={charset}", data)
        if encoding != "utf-8" and 0 not in data[:64]:
            data = to_unicode(data, encoding).encode()
    try:
        return decode(data)
    except BadInput:
        raise NotASource("unreadable", "The page is not text.") from None
