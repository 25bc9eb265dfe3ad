"""Pictures, and the words in them. This module is light; the others need the `media` extra."""

import re

ILLEGIBLE = "[illegible]"
"""Stands for a figure of a scan that may be misread."""

_TYPES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBP",
    "image/gif": rb"GIF8[79]a",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/tiff": rb"II\*\0|MM\0\*",
    "image/avif": rb"\0...ftypavi[fs]",
    "image/heic": rb"\0...ftyp(?:hei[cx]|mif1)",
}


def picture_type(head: bytes) -> str | None:
    """Return the MIME type of a file that begins with these bytes, if it is a picture."""
    return next((kind for kind, mark in _TYPES.items() if re.match(mark, head, re.DOTALL)), None)
