"""YouTube links, in every form that people paste."""

import re
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from claimline.errors import BadInput
from claimline.inputs.times import CLOCK, seconds_of
from claimline.method.model import Model
from claimline.ports.platform import Collection

_HOSTS = ("youtube.com", "youtu.be", "youtube-nocookie.com", "youtubekids.com")
_ID = re.compile(r"[0-9A-Za-z_-]{11}")
_VIDEO_PATHS = ("shorts", "live", "embed", "v", "e", "watch")
# These have the shape of an id.
_NOT_VIDEOS = {"videoseries": "a playlist", "live_stream": "a channel's live stream"}
_START = re.compile(r"(?:(\d{1,3})h)?(?:(\d{1,5})m)?(?:(\d{1,7})(?:\.\d{1,9})?s?)?")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,30}://|//")


class YouTubeLink(Model):
    id: str
    start: int | None = None

    @property
    def url(self) -> str:
        """Return the video's one address, however it was linked."""
        return watch_url(self.id)


def watch_url(youtube_id: str) -> str:
    return f"https://www.youtube.com/watch?v={youtube_id}"


def is_youtube(text: str) -> bool:
    """Return whether this is an address at YouTube. It need not be a video's."""
    return _youtube_address(text) is not None


def collection_in(text: str) -> Collection | None:
    """Return the playlist or channel at this address, or None.

    A video's link is to that video, even in a list.
    """
    if (address := _youtube_address(text)) is None:
        return None
    fields, parts = _fields(address), unquote(address.path).strip("/").split("/")
    if _candidate(address, fields) not in (None, "videoseries") or parts[-1] == "live":
        return None
    match parts:
        case _ if "list" in fields:
            return Collection(kind="playlist", name=fields["list"])
        case ["channel", name, *_]:
            return Collection(kind="id", name=name)
        case ["user", name, *_]:
            return Collection(kind="forUsername", name=name)
        case [name, *_] if name.startswith("@"):
            return Collection(kind="forHandle", name=name)
    return None


def parse_link(text: str) -> YouTubeLink:
    address = _youtube_address(text)
    if address is None:
        raise BadInput("That is not a YouTube link.", code="not_youtube")
    fields = _fields(address)
    if address.path == "/attribution_link" and fields.get("u", "").startswith("/watch?"):
        return parse_link(f"youtube.com{fields['u']}")
    candidate = _candidate(address, fields)
    if candidate is None or candidate in _NOT_VIDEOS:
        kind = _NOT_VIDEOS.get(candidate or "") or _kind_of_page(address, fields)
        raise BadInput(f"That link is to {kind}. Give the link of one video.", code="not_a_video")
    # A link at the end of a sentence is often copied with its full stop.
    candidate = candidate.rstrip(".,;:!)")
    if not _ID.fullmatch(candidate):
        raise BadInput(
            "That link has no valid video id, which is 11 characters long. Was it cut short?",
            code="not_a_video",
        )
    start = fields.get("t") or fields.get("start") or fields.get("time_continue") or ""
    return YouTubeLink(id=candidate, start=_start(start))


def _youtube_address(text: str) -> SplitResult | None:
    text = text.strip().strip("<>\"'“”\u200b\ufeff").replace("&amp;", "&")
    try:
        address = urlsplit(text if _SCHEME.match(text) else f"//{text}")
    except ValueError:
        return None
    host = (address.hostname or "").rstrip(".")
    known = any(host == name or host.endswith(f".{name}") for name in _HOSTS)
    # Browsers end the host at a backslash and Python does not, so they would disagree.
    plain = address.scheme in ("", "http", "https") and "\\" not in address.netloc
    return address if known and plain else None


def _fields(address: SplitResult) -> dict[str, str]:
    # Hand-made links mix up `?` and `&`, and older ones put the time after `#`.
    joined = "&".join((address.path.partition("&")[2], address.query, address.fragment))
    return dict(reversed(parse_qsl(joined.replace("?", "&"))))


def _candidate(address: SplitResult, fields: dict[str, str]) -> str | None:
    parts = [part for part in address.path.partition("&")[0].split("/") if part]
    if (address.hostname or "").rstrip(".").endswith("youtu.be") and parts != ["watch"]:
        return parts[0] if parts else None
    if len(parts) > 1 and parts[0] in _VIDEO_PATHS:
        return parts[1]
    return fields.get("v") if parts in ([], ["watch"], ["watch_popup"]) else None


def _kind_of_page(address: SplitResult, fields: dict[str, str]) -> str:
    path = address.path.rstrip("/")
    if "list" in fields or path == "/playlist":
        return "a playlist"
    if path.endswith("/live"):
        return "a live page, whose video changes"
    if path.startswith(("/@", "/channel/", "/c/", "/user/")):
        return "a channel"
    return "a page of YouTube that is not a video"


def _start(value: str) -> int | None:
    if re.fullmatch(CLOCK, value):
        return int(seconds_of(value))
    if not value or not (parts := _START.fullmatch(value.lower())):
        return None
    hours, minutes, seconds = (int(part or 0) for part in parts.groups())
    return hours * 3600 + minutes * 60 + seconds
