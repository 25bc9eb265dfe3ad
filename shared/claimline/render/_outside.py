"""Text and addresses that came from outside. A report file may have been edited by anyone."""

import re
from urllib.parse import quote, urlsplit

from claimline.method.report.report import Video
from claimline.method.report.source import Nearest, Source

# Controls, and the marks that reorder text on screen.
_STEERING = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")
_LEFT_IN_ADDRESSES = "%/:?#[]@!$&'*+,;=~"


def one_line(text: str) -> str:
    return " ".join(_STEERING.sub("", text).split())


def web_link(url: str | None) -> str | None:
    """Return an http(s) address with anything escaped that could end an attribute or a link, or
    None for any other.
    """
    if not url or not url.lower().startswith(("http://", "https://")):
        return None
    try:
        host = urlsplit(url).hostname
    except ValueError:
        return None
    return quote(url, safe=_LEFT_IN_ADDRESSES, errors="replace") if host else None


def source_link(source: Source) -> str | None:
    """Return a safe link to a source, at the quoted sentence where there is one."""
    return web_link(source.receipt.link if source.receipt else None) or web_link(source.url)


def nearest_link(nearest: Nearest) -> str | None:
    return web_link(nearest.link) or web_link(nearest.url)


def moment_link(video: Video, seconds: float) -> str | None:
    if video.youtube_id:
        name = quote(video.youtube_id, safe="", errors="replace")
        return f"https://www.youtube.com/watch?v={name}&t={int(seconds)}s"
    return None


def timestamp(seconds: float) -> str:
    """Format seconds as `00:04:05.250`."""
    whole, milliseconds = divmod(max(0, round(seconds * 1000)), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"
