"""One public video through yt-dlp.

For the command line only: yt-dlp goes wherever a page sends it, which a server must not allow.
"""

import re
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from claimline.errors import BadInput, ClaimlineError, Unavailable
from claimline.inputs.links import is_youtube
from claimline.inputs.media import is_media_file
from claimline.method.constants import HOUR, MAX_MEDIA_BYTES, MAX_VIDEO_SECONDS, MB
from claimline.settings import extras

_YOUTUBE_SERVERS = re.compile(r"(?:^|\.)(?:googlevideo\.com|youtubei\.googleapis\.com)\.?$")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)
_TIMEOUT_SECONDS = 30
# yt-dlp would hand any other protocol to FFmpeg or to another program.
_NATIVE = "[protocol~='^(https?|m3u8_native|http_dash_segments)$']"
# Sound and picture in one file, since joining two needs the ffmpeg program; else sound alone.
_FORMAT = "/".join(f"{kind}{_NATIVE}" for kind in ("best[height<=?720]", "worst", "bestaudio"))


class _Silent:
    """A logger for yt-dlp that says nothing. What matters comes back as an exception."""

    def debug(self, _: str) -> None: ...

    warning = error = debug


def download(url: str, folder: Path) -> tuple[Path, str]:
    """Download a page's video into `folder`, and return the file and its title.

    A failure leaves nothing there.
    """
    if not _WEB_ADDRESS.match(url):
        raise BadInput("A video's address must begin with http:// or https://.")
    extras.require("media")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        title = _fetch(url, Path(scratch))
        file = next(filter(is_media_file, Path(scratch).iterdir()), None)
        if file is None:
            raise _no_video()
        return file.replace(folder / f"{Path(scratch).name}{file.suffix}"), title


def _fetch(url: str, scratch: Path) -> str:
    import yt_dlp

    class Refused(yt_dlp.utils.DownloadCancelled):  # type: ignore[misc]
        """The one exception that yt-dlp neither retries nor rewraps."""

    class Downloader(yt_dlp.YoutubeDL):  # type: ignore[misc]
        def urlopen(self, request: Any) -> Any:
            # Checked on each request, because another site's page may embed or redirect to it.
            check_address(getattr(request, "url", None) or getattr(request, "full_url", request))
            reply = super().urlopen(request)
            check_address(reply.url)
            return reply

    def check_address(address: str) -> None:
        if _at_youtube(address):
            raise Refused from _youtube_refusal()

    def check_size(progress: dict[str, Any]) -> None:
        sizes = (progress.get("downloaded_bytes"), progress.get("total_bytes"))
        if max(size or 0 for size in sizes) > MAX_MEDIA_BYTES:
            raise Refused from _too_large()

    try:
        with Downloader(_options(scratch) | {"progress_hooks": [check_size]}) as downloader:
            check_address(url)
            details = downloader.extract_info(url, download=False)
            _check_details(details)
            downloader.process_info(details)
    except Refused as refused:
        raise refused.__cause__ or _no_video() from None
    except (yt_dlp.utils.YoutubeDLError, ValueError) as error:
        raise _failure(error) from None
    title = " ".join(str(details.get("title") or "").split())
    # yt-dlp numbers the players in a page even when there is only one.
    return title.removesuffix(" (1)") if details.get("extractor") == "html5" else title


def _options(scratch: Path) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "paths": {"home": str(scratch)},
        "outtmpl": "media.%(ext)s",
        "noplaylist": True,
        "extract_flat": "in_playlist",
        "playlist_items": "1",
        "hls_prefer_native": True,
        "skip_unavailable_fragments": False,
        "fixup": "never",
        "cachedir": False,
        "socket_timeout": _TIMEOUT_SECONDS,
        "retries": 2,
        "noprogress": True,
        "logger": _Silent(),
    }


def _at_youtube(address: str) -> bool:
    return is_youtube(address) or bool(_YOUTUBE_SERVERS.search(urlsplit(address).hostname or ""))


def _check_details(details: dict[str, Any] | None) -> None:
    if not details:
        raise _no_video()
    if details.get("_type") in ("playlist", "multi_video"):
        raise BadInput("That address has several videos. Give the link of one.", code="not_a_video")
    if details.get("is_live"):
        raise BadInput("That video is live. Try again when it has ended.", code="video_live")
    if (details.get("duration") or 0) > MAX_VIDEO_SECONDS:
        raise BadInput(
            f"That video runs past the limit of {MAX_VIDEO_SECONDS // HOUR} hours.", code="too_long"
        )


def _failure(error: Exception) -> ClaimlineError:
    """Turn yt-dlp's error into one in our own words, since theirs quote the address, which may hold
    a token.
    """
    from yt_dlp.networking.exceptions import HTTPError
    from yt_dlp.utils import DownloadError, ExtractorError

    cause: Any = error
    if isinstance(error, DownloadError) and error.exc_info:
        cause = error.exc_info[1]
    cause = getattr(cause, "cause", None) or cause
    if isinstance(cause, HTTPError):
        message = f"The video could not be downloaded (HTTP {cause.status})."
        passing = cause.status == 429 or cause.status >= 500
        return (Unavailable if passing else BadInput)(message, code="download_failed")
    if isinstance(cause, ExtractorError | ValueError):
        return _no_video()
    return Unavailable(
        "The video's site could not be reached, or the download broke off.", code="download_failed"
    )


def _no_video() -> BadInput:
    return BadInput("No public video or sound was found at that address.", code="not_media")


def _too_large() -> BadInput:
    return BadInput(
        f"That video is over the limit of {MAX_MEDIA_BYTES / (1024 * MB):g} GB.", code="too_large"
    )


def _youtube_refusal() -> BadInput:
    return BadInput(
        "That video is on YouTube, and those are never downloaded. Check its YouTube link.",
        code="youtube_download",
    )
