"""YouTube on loopback: the Data API, oEmbed, and the three requests that fetch captions.

    with YouTube() as youtube:
        youtube.add("Qw3_rT-9xYz", title="Dams", duration=300, captions=[(1, 3, "The lake fell.")])
        subprocess.run(..., env=os.environ | youtube.env)

The Data API's replies follow its recordings and discovery document. The caption requests have no
recording: they follow what youtube-transcript-api reads.
"""

from dataclasses import dataclass, field
from html import escape
from urllib.parse import parse_qs, urlsplit

from tests.support.loopback import Loopback, Reply

KEY = "test-youtube-key"
_UNLISTABLE = {
    "RD": (400, "playlistOperationUnsupported"),
    "WL": (403, "watchLaterNotAccessible"),
    "HL": (403, "watchHistoryNotAccessible"),
}


@dataclass
class Track:
    cues: list[tuple[float, float, str]]
    language: str = "en"
    automatic: bool = False


@dataclass
class Hosted:
    """Tests may change a video after adding it."""

    id: str
    title: str = "A talk about lakes"
    duration: int | None = 300
    description: str = ""
    channel: str = "Lakeside Talks"
    published: str = "2026-03-04T10:00:00Z"
    language: str | None = "en"
    privacy: str = "public"
    live: str = "none"
    embeddable: bool = True
    blocked: bool = False
    """Requests for its captions get 429."""
    tracks: list[Track] = field(default_factory=list)
    sounds: list[str] = field(default_factory=list)
    """Of a dubbed video: `en-US.4` is an original, and `ar.10` a dub. The first is the default."""


class YouTube(Loopback):
    def __init__(self):
        super().__init__(self._route)
        self.videos: dict[str, Hosted] = {}
        self.playlists: dict[str, list[str]] = {}
        """A channel `@name` has its uploads in the playlist `UUname`."""
        self.replies: dict[str, Reply] = {}
        """By path: an answer to give in place of the usual one."""

    def add(self, youtube_id, *, captions=None, **details):
        """`captions` is a list of (start, end, text); `details` are fields of `Hosted`."""
        video = self.videos[youtube_id] = Hosted(youtube_id, **details)
        if captions:
            video.tracks.append(Track(captions, video.language or "en"))
        return video

    @property
    def keyless_env(self):
        return {"CLAIMLINE_YOUTUBE_URL": self.url, "CLAIMLINE_YOUTUBE_API_URL": self.url}

    @property
    def env(self):
        return self.keyless_env | {"YOUTUBE_API_KEY": KEY}

    def _route(self, request):
        routes = {
            "/youtube/v3/videos": self._data_api,
            "/youtube/v3/playlistItems": self._playlist,
            "/youtube/v3/channels": self._channel,
            "/oembed": self._oembed,
            "/watch": self._watch,
            "/youtubei/v1/player": self._player,
            "/api/timedtext": self._timed_text,
        }
        if request.path in self.replies:
            return self.replies[request.path]
        return routes[request.path](request) if request.path in routes else Reply("", 404)

    def _data_api(self, request):
        if request.headers.get("X-Goog-Api-Key") != KEY:
            return Reply({"error": {"code": 400, "errors": [{"reason": "keyInvalid"}]}}, 400)
        video = self.videos.get(request.query["id"])
        # A private video is simply missing for anyone but its owner.
        visible = [video] if video and video.privacy != "private" else []
        wanted = ("id", *request.query["part"].split(","))
        items = [{part: _resource(each)[part] for part in wanted} for each in visible]
        return Reply({"kind": "youtube#videoListResponse", "items": items})

    def _playlist(self, request):
        if refusal := _UNLISTABLE.get(request.query["playlistId"][:2]):
            status, reason = refusal
            return Reply({"error": {"code": status, "errors": [{"reason": reason}]}}, status)
        if (ids := self.playlists.get(request.query["playlistId"])) is None:
            return Reply({"error": {"code": 404, "errors": [{"reason": "playlistNotFound"}]}}, 404)
        # A page may hold fewer than were asked for.
        at = int(request.query.get("pageToken", 0))
        items = [{"contentDetails": {"videoId": id}} for id in ids[at : at + 2]]
        return Reply({"items": items} | ({"nextPageToken": str(at + 2)} if ids[at + 2 :] else {}))

    def _channel(self, request):
        uploads = "UU" + request.query["forHandle"].removeprefix("@")
        found = [{"contentDetails": {"relatedPlaylists": {"uploads": uploads}}}]
        return Reply({"items": found} if uploads in self.playlists else {})

    def _oembed(self, request):
        video = self.videos.get(parse_qs(urlsplit(request.query["url"]).query)["v"][0])
        if video is None:
            return Reply("Not Found", 404)
        if video.privacy == "private":
            return Reply("Forbidden", 403)
        if not video.embeddable:
            return Reply("Unauthorized", 401)
        return Reply({"type": "video", "title": video.title, "author_name": video.channel})

    def _watch(self, request):
        video = self.videos.get(request.query["v"])
        if video and video.blocked:
            return Reply("Too Many Requests", 429)
        return Reply('<script>ytcfg.set({"INNERTUBE_API_KEY": "page-key"})</script>')

    def _player(self, request):
        video = self.videos.get(request.json["videoId"])
        if video is None or video.privacy == "private":
            status = {"status": "ERROR", "reason": "This video is unavailable"}
            return Reply({"playabilityStatus": status})
        return Reply(player_response(video, "https://www.youtube.com"))

    def _timed_text(self, request):
        track = self.videos[request.query["v"]].tracks[int(request.query["track"])]
        # The words are HTML inside XML, and so escaped twice.
        cues = "".join(
            f'<text start="{start}" dur="{end - start:.3f}">{escape(escape(text))}</text>'
            for start, end, text in track.cues
        )
        return Reply(f'<?xml version="1.0" encoding="utf-8" ?><transcript>{cues}</transcript>')


def player_response(video, origin, marks=""):
    tracks = [
        {
            "baseUrl": f"{origin}/api/timedtext?v={video.id}&track={number}{marks}",
            "name": {"runs": [{"text": f"{track.language} [}}]"}]},
            "languageCode": track.language,
        }
        | ({"kind": "asr"} if track.automatic else {})
        for number, track in enumerate(video.tracks)
    ]
    sounds = [{"audioTrackId": id} for id in video.sounds] or [{}]
    listed = {"captionTracks": tracks, "audioTracks": sounds, "defaultAudioTrackIndex": 0}
    captions = {"captions": {"playerCaptionsTracklistRenderer": listed}}
    return {"playabilityStatus": {"status": "OK"}} | (captions if tracks else {})


def _resource(video):
    snippet = {
        "title": video.title,
        "description": video.description,
        "channelTitle": video.channel,
        "publishedAt": video.published,
        "liveBroadcastContent": video.live,
    }
    return {
        "id": video.id,
        "snippet": snippet | ({"defaultAudioLanguage": video.language} if video.language else {}),
        "contentDetails": {} if video.duration is None else {"duration": _period(video.duration)},
        "status": {"privacyStatus": video.privacy, "uploadStatus": "processed"},
    }


def _period(seconds):
    days, seconds = divmod(int(seconds), 86400)
    parts = {"H": seconds // 3600, "M": seconds // 60 % 60, "S": seconds % 60}
    time = "".join(f"{count}{unit}" for unit, count in parts.items() if count)
    return "P" + (f"{days}D" if days or not time else "") + (f"T{time}" if time else "")
