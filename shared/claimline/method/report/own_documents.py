"""The user's own documents: files of the library that state no address.

They appear only in private and unlisted reports.
"""

from urllib.parse import quote, unquote, urlsplit

from claimline.method.report.source import Publisher

OWN_PUBLISHER = "Your document"
_SCHEME = "library:"
UNNAMED_DOCUMENT = _SCHEME
"""The address that other people are given for a document which they may not know of."""


def is_own_document(url: str) -> bool:
    return url.startswith(_SCHEME)


def own_address(file: str) -> str:
    """Make the address of a file in the library.

    `file` is relative, so that no report shows where the folder is.
    """
    return _SCHEME + quote(file)


def own_file(url: str) -> str | None:
    """Return the path in the library that an address names, or None for any other address."""
    return unquote(url.removeprefix(_SCHEME).partition("#")[0]) if is_own_document(url) else None


def given_publisher(url: str) -> Publisher:
    """Make the publisher for a source that a caller supplied, named only by its address's host.

    Nobody has seen that the site's owner printed it.
    """
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return Publisher(domain=host, name=host, tier=2)


def own_publisher(url: str, *, trusted: bool) -> Publisher:
    """Make the publisher of one of the user's own documents.

    Each file is its own group, and so one independent source.
    """
    return Publisher(domain="", name=OWN_PUBLISHER, tier=2 if trusted else 3, group=own_file(url))
