"""A video's details from the YouTube Data API, at one unit of quota each."""

import re
from datetime import datetime, timedelta
from typing import TypeVar

import httpx
from pydantic import AliasPath, BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic.alias_generators import to_camel

from claimline.errors import BadInput, ClaimlineError, NotConfigured, RateLimited
from claimline.inputs.descriptions import chapters
from claimline.inputs.links import watch_url
from claimline.inputs.youtube import _http
from claimline.method.constants import HOUR, MAX_PLAYLIST_VIDEOS, MAX_VIDEO_SECONDS
from claimline.method.messages import message
from claimline.method.report.report import Video
from claimline.method.text import clock
from claimline.ports.budget import Budget
from claimline.ports.platform import Collection, Listing

_KEY = re.compile(r"[!-~]+")
_QUOTA_REASONS = ("quotaExceeded", "dailyLimitExceeded")
_PLAYLIST_REASONS = (
    "playlistNotFound",
    "playlistItemsNotAccessible",
    "playlistForbidden",
    "invalidValue",
)
_UNLISTABLE_REASONS = (
    "playlistOperationUnsupported",
    "watchLaterNotAccessible",
    "watchHistoryNotAccessible",
)
_CHANNEL_REASONS = ("channelNotFound", "channelClosed", "channelSuspended", "channelForbidden")
_RATE_REASONS = ("rateLimitExceeded", "userRateLimitExceeded")
# The codes for "no language" and "undetermined".
_NO_LANGUAGE = ("zxx", "und")


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class _Snippet(_Part):
    title: str = ""
    description: str = ""
    channel_title: str | None = None
    published_at: datetime | None = None
    live_broadcast_content: str = "none"
    default_audio_language: str | None = None


class _ContentDetails(_Part):
    duration: timedelta | None = None


class _Status(_Part):
    privacy_status: str = "public"
    upload_status: str = "processed"


class _Item(_Part):
    id: str
    snippet: _Snippet
    content_details: _ContentDetails = Field(default_factory=_ContentDetails)
    status: _Status = Field(default_factory=_Status)


class _Videos(_Part):
    items: list[_Item]


class _Channel(_Part):
    uploads: str = Field(
        validation_alias=AliasPath("contentDetails", "relatedPlaylists", "uploads")
    )


class _Channels(_Part):
    items: tuple[_Channel, ...] = ()


class _Entry(_Part):
    id: str = Field(validation_alias=AliasPath("contentDetails", "videoId"))


class _Entries(_Part):
    items: tuple[_Entry, ...] = ()
    next_page_token: str = ""


_Reply = TypeVar("_Reply", bound=_Part)


class DataApiCatalogue:
    def __init__(self, base_url: str, key: SecretStr) -> None:
        self._url = f"{base_url.rstrip('/')}/youtube/v3"
        self._key = SecretStr(key.get_secret_value().strip())
        if not _KEY.fullmatch(self._key.get_secret_value()):
            raise NotConfigured(
                message("youtube.odd_key", "YOUTUBE_API_KEY holds characters that no key has.")
            )

    def videos(self, collection: Collection, budget: Budget) -> list[str]:
        playlist = collection.name
        if collection.kind != "playlist":
            query = {collection.kind: collection.name, "part": "contentDetails"}
            if not (channels := self._ask("channels", query, _Channels, budget).items):
                raise BadInput("YouTube has no such channel.", code="no_such_playlist")
            playlist = channels[0].uploads
        ids: list[str] = []
        query = {"playlistId": playlist, "part": "contentDetails", "maxResults": "50"}
        while len(ids) <= MAX_PLAYLIST_VIDEOS:
            page = self._ask("playlistItems", query, _Entries, budget)
            ids += [entry.id for entry in page.items]
            if not (page.next_page_token and page.items):
                break
            query["pageToken"] = page.next_page_token
        if not ids:
            raise BadInput("It holds no public video.", code="no_such_playlist")
        if len(ids) > MAX_PLAYLIST_VIDEOS:
            raise BadInput(
                f"It holds over {MAX_PLAYLIST_VIDEOS} videos. Give a shorter playlist.",
                code="too_large",
            )
        return ids

    def _ask(self, path: str, query: dict[str, str], shape: type[_Reply], budget: Budget) -> _Reply:
        # In a header the key stays out of every log of addresses.
        key = {"X-Goog-Api-Key": self._key.get_secret_value()}
        reply = _http.get(f"{self._url}/{path}", query, budget, key)
        if not reply.is_success:
            raise _refusal(reply)
        try:
            return shape.model_validate_json(reply.content)
        except ValidationError:
            raise _http.unreadable(reply) from None

    def listing(self, youtube_id: str, budget: Budget) -> Listing:
        query = {"id": youtube_id, "part": "snippet,contentDetails,status"}
        videos = self._ask("videos", query, _Videos, budget)
        item = next((item for item in videos.items if item.id == youtube_id), None)
        if item is None:
            raise BadInput(
                message(
                    "youtube.unlisted",
                    "The video {id} is private, was removed, or never existed.",
                    id=youtube_id,
                ),
                code="video_unavailable",
            )
        _check_watchable(item)
        return _listing(item)


def _refusal(reply: httpx.Response) -> ClaimlineError:
    if any(reason in reply.text for reason in _QUOTA_REASONS):
        return RateLimited("The YouTube key's daily quota is spent. It renews at midnight Pacific.")
    if any(reason in reply.text for reason in _RATE_REASONS):
        return RateLimited("YouTube is limiting the key's requests. Try again in a minute.")
    if any(reason in reply.text for reason in _UNLISTABLE_REASONS):
        return BadInput(
            "YouTube does not list that kind of playlist, such as a mix, Watch Later or a history. "
            "Give its videos' links, or copy them to an ordinary playlist.",
            code="no_such_playlist",
        )
    if any(reason in reply.text for reason in _CHANNEL_REASONS):
        return BadInput("That channel is closed, or does not exist.", code="no_such_playlist")
    if any(reason in reply.text for reason in _PLAYLIST_REASONS):
        return BadInput("That playlist is private, or does not exist.", code="no_such_playlist")
    if reply.status_code in (400, 401, 403):
        return NotConfigured(
            message(
                "youtube.bad_key",
                "YouTube refused YOUTUBE_API_KEY (HTTP {status}). Check the key, and that its "
                "project has the YouTube Data API v3 turned on.",
                status=reply.status_code,
            )
        )
    return _http.unreadable(reply)


def _check_watchable(item: _Item) -> None:
    video, length = (
        message("youtube.video", "The video {id}", id=item.id),
        item.content_details.duration,
    )
    if item.status.privacy_status == "private":
        raise BadInput(
            message("youtube.private", "{video} is private.", video=video), code="video_unavailable"
        )
    if item.status.upload_status in ("deleted", "rejected", "failed"):
        raise BadInput(
            message("youtube.removed", "{video} was removed.", video=video),
            code="video_unavailable",
        )
    if item.snippet.live_broadcast_content == "upcoming":
        raise BadInput(
            message(
                "youtube.upcoming", "{video} has not been shown yet. Try after it has.", video=video
            ),
            code="video_upcoming",
        )
    if item.snippet.live_broadcast_content == "live" or length == timedelta(0):
        raise BadInput(
            message(
                "youtube.live",
                "{video} is live or still being processed. Try again when it has ended.",
                video=video,
            ),
            code="video_live",
        )
    if length and length.total_seconds() > MAX_VIDEO_SECONDS:
        raise BadInput(
            message(
                "youtube.long",
                "{video} lasts {length}, over the limit of {hours} hours.",
                video=video,
                length=clock(length.total_seconds()),
                hours=MAX_VIDEO_SECONDS // HOUR,
            ),
            code="too_long",
        )


def _listing(item: _Item) -> Listing:
    snippet, length = item.snippet, item.content_details.duration
    duration = length.total_seconds() if length else None
    language = snippet.default_audio_language
    video = Video(
        id=item.id,
        youtube_id=item.id,
        url=watch_url(item.id),
        title=snippet.title,
        duration=duration,
        duration_source="youtube_api" if duration else "model",
        channel=snippet.channel_title,
        published=snippet.published_at.date().isoformat() if snippet.published_at else None,
        language=None if language in _NO_LANGUAGE else language,
        chapters=chapters(snippet.description, duration),
    )
    unlisted = item.status.privacy_status == "unlisted"
    return Listing(video=video, description=snippet.description, unlisted=unlisted)
