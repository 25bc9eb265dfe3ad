"""Answers that a browser saves as files."""

import re
import unicodedata
from urllib.parse import quote

from fastapi import Response

_NAME_CHARS = 60
# What some file system refuses, and what could disguise a name's ending.
_UNSAFE = re.compile(r'[\\/:*?"<>|%;\x00-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e\u2066-\u2069]')


def download(title: str, ending: str, body: bytes, media_type: str) -> Response:
    """Build a response that a browser saves as a file, named after the title."""
    name = " ".join(_UNSAFE.sub(" ", title).split())[:_NAME_CHARS].strip(". ")
    plain = _UNSAFE.sub("", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
    whole = quote(f"{name or 'claimline'}{ending}", errors="replace")
    named = f"filename*=UTF-8''{whole}; filename=\"{plain.strip() or 'claimline'}{ending}\""
    return Response(
        body, media_type=media_type, headers={"Content-Disposition": f"attachment; {named}"}
    )
