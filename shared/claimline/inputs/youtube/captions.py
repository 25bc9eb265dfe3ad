"""A video's captions, where YouTube allows it. From a data centre it mostly does not."""

import json
from typing import Any
from xml.etree.ElementTree import ParseError

import requests
import youtube_transcript_api as youtube

from claimline.errors import BadInput, Unavailable
from claimline.inputs.captions import read_captions
from claimline.method.messages import message
from claimline.method.report.transcript import Transcript
from claimline.ports.budget import Budget

_ORIGIN = "https://www.youtube.com"
_TIMEOUT_SECONDS = 10
_ORIGINAL_SOUND = ".4"
_OFFER = message(
    "captions.offer", "Upload a caption file, or paste the text of the video's transcript panel."
)
_BLOCKS = (
    youtube.RequestBlocked,
    youtube.PoTokenRequired,
    youtube.AgeRestricted,
    youtube.FailedToCreateConsentCookie,
)
# The library reads an undocumented reply without checking its shape.
_SURPRISES = (AttributeError, LookupError, TypeError, ValueError, ParseError)


class _Session(requests.Session):
    """A requests session that gives the captions library what it has no settings for: a base URL
    and a deadline.
    """

    def __init__(self, base_url: str, budget: Budget) -> None:
        super().__init__()
        self._base_url = base_url
        self._budget = budget
        self.last_body = b""

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        if not url.startswith(f"{_ORIGIN}/"):
            raise requests.exceptions.InvalidURL
        options["timeout"] = self._budget.timeout(_TIMEOUT_SECONDS)
        reply = super().request(method, self._base_url + url[len(_ORIGIN) :], *args, **options)
        # An empty reply is how YouTube turns away a client that lacks its proof of origin.
        if reply.status_code == requests.codes.forbidden or (reply.ok and not reply.content):
            raise _blocked()
        self.last_body = reply.content
        return reply


class YouTubeCaptions:
    def __init__(self, base_url: str) -> None:
        self._base_url = base_url.rstrip("/")

    def captions(self, youtube_id: str, language: str | None, budget: Budget) -> Transcript | None:
        with _Session(self._base_url, budget) as session:
            try:
                tracks = youtube.YouTubeTranscriptApi(http_client=session).list(youtube_id)
                if (track := _spoken(list(tracks), session.last_body, language)) is None:
                    return None
                track.fetch()
            except youtube.TranscriptsDisabled:
                return None
            except _BLOCKS:
                raise _blocked() from None
            except (youtube.YouTubeTranscriptApiException, OSError, *_SURPRISES) as error:
                raise _failed(type(error).__name__) from None
        return _transcript(session.last_body, track)


def _spoken(
    tracks: list[youtube.Transcript], player_reply: bytes, declared: str | None
) -> youtube.Transcript | None:
    """Return the track in the language that is spoken: a translation cannot anchor a quotation.

    Creators often leave the declared language wrong, so the one that YouTube heard comes first.
    It also hears every dub. extension/src/page/youtube.js chooses by the same rule.
    """
    original, dubs = _sound_tracks(json.loads(player_reply))
    tracks = [each for each in tracks if not (each.is_generated and each.language_code in dubs)]
    heard = {_base(each.language_code) for each in tracks if each.is_generated}
    written = {_base(each.language_code) for each in tracks if not each.is_generated}
    stated = [{_base(each)} for each in (original, declared) if each]
    clues = [heard, *(each & heard for each in (*stated, written))] if heard else [*stated, written]
    wanted = next((clue for clue in clues if len(clue) == 1), None)
    if wanted is None and tracks:
        raise Unavailable(
            message(
                "captions.several",
                "The video has captions in several languages, and does not say which is spoken.",
            )
            + _OFFER,
            code="captions_unavailable",
        )
    fitting = [each for each in tracks if {_base(each.language_code)} == wanted]
    return min(fitting, key=lambda track: track.is_generated, default=None)


def _sound_tracks(player: Any) -> tuple[str | None, set[str]]:
    """Return the language of the original sound, and those of its dubs.

    A sound track's id is its language and its kind, as in `en-US.4`.
    """
    listed = player["captions"]["playerCaptionsTracklistRenderer"]
    ids = [each.get("audioTrackId", "") for each in listed.get("audioTracks", ())]
    if len(ids) < 2:
        return None, set()
    default = ids[listed["defaultAudioTrackIndex"]] if "defaultAudioTrackIndex" in listed else ""
    original = next((id for id in ids if id.endswith(_ORIGINAL_SOUND)), default).partition(".")[0]
    return (
        (original, {id.partition(".")[0] for id in ids} - {original}) if original else (None, set())
    )


def _base(language: str) -> str:
    return language.partition("-")[0].lower()


def _transcript(body: bytes, track: youtube.Transcript) -> Transcript | None:
    # We read the reply ourselves: the library deletes any words between a spoken `<` and `>`.
    try:
        transcript = read_captions(body, "The video's caption track", fetched=True)
    except BadInput as error:
        if error.code == "no_captions":
            return None
        if error.code == "too_long":
            raise
        raise _failed(error.code) from None
    return transcript.but(language=track.language_code, automatic=track.is_generated)


def _blocked() -> Unavailable:
    return Unavailable(
        message(
            "captions.blocked", "The captions were blocked by the platform. {offer}", offer=_OFFER
        ),
        code="captions_blocked",
    )


def _failed(cause: str) -> Unavailable:
    return Unavailable(
        message(
            "captions.failed",
            "The captions could not be fetched ({cause}). {offer}",
            cause=cause,
            offer=_OFFER,
        ),
        code="captions_unavailable",
    )
