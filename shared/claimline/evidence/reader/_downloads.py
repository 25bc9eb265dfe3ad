"""Fetching a media file from any public host but YouTube's."""

from collections.abc import Iterator

import httpx

from claimline.errors import BadInput
from claimline.evidence.reader.addresses import Refused, is_within
from claimline.evidence.reader.fetch import TooManyRedirects, follow, raise_if_passing
from claimline.evidence.reader.http import Garbled, Http, Reply, TooLarge
from claimline.method.constants import MAX_REDIRECTS, MB
from claimline.ports.budget import Budget

_YOUTUBE = ("youtube.com", "youtu.be", "youtube-nocookie.com", "googlevideo.com", "ytimg.com")


class WebDownloader:
    """Downloads a file from a user's address.

    It is thread-safe, and `http` comes from `guarded_http`.
    """

    def __init__(self, http: Http) -> None:
        self._http = http

    def stream(self, url: str, limit: int, budget: Budget) -> Iterator[bytes]:
        try:
            with follow(self._http, url, "video/*,audio/*,*/*;q=0.1", _admit, budget) as reply:
                _check(reply, limit)
                yield from filter(None, reply.pieces(limit))
        except Refused as refusal:
            raise BadInput(str(refusal), code="invalid_url") from None
        except TooManyRedirects:
            raise BadInput(f"The address redirects more than {MAX_REDIRECTS} times.") from None
        except TooLarge:
            message = f"The file is over the limit of {limit / MB:g} MB."
            raise BadInput(message, code="too_large") from None
        except Garbled:
            raise BadInput("The file's compression is broken or unknown.") from None


def _admit(url: httpx.URL) -> None:
    if is_within(url, *_YOUTUBE):
        raise Refused("Claimline does not download from YouTube: give the video's own link.")


def _check(reply: Reply, limit: int) -> None:
    raise_if_passing(reply)
    if reply.status != httpx.codes.OK:
        raise BadInput(f"{reply.url.host} answered {reply.status} instead of sending the file.")
    if reply.media_type in ("text/html", "application/xhtml+xml"):
        raise BadInput("The address is of a web page: give that of the audio or video file.")
    if reply.announces_more_than(limit):
        raise TooLarge
