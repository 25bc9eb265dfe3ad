"""What is to be analysed, gathered before anything is spent on it."""

from claimline.errors import BadInput, NotConfigured, Unavailable
from claimline.inputs.descriptions import chapters
from claimline.inputs.links import YouTubeLink
from claimline.method.constants import HOUR, MAX_VIDEO_SECONDS
from claimline.method.messages import message, table
from claimline.method.model import Worded
from claimline.method.report.occasion import Occasion
from claimline.method.report.report import Chapter, Scene, Video
from claimline.method.report.screen import ScreenText
from claimline.method.report.transcript import Transcript
from claimline.method.text import clock
from claimline.ports.budget import Budget
from claimline.ports.engine import Media
from claimline.ports.platform import CaptionSource, Catalogue, Listing

_LENGTH_FROM = table("length_from", {
    "captions": "YouTube did not give the video's length; it comes from its captions.",
    "model": "YouTube did not give the video's length; it comes from the model.",
})  # fmt: skip


class VideoContent(Worded):
    prose = ("unread", "notes")

    video: Video
    description: str = ""
    transcript: Transcript | None = None
    media: Media | None = None
    scenes: tuple[Scene, ...] = ()
    screen: tuple[ScreenText, ...] | None = None
    """The sentences on the screen that nobody says. None if the picture was not read."""
    unread: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def from_transcript(
    transcript: Transcript, video_id: str, title: str = "", description: str = ""
) -> VideoContent:
    video = Video(id=video_id, title=title)
    content = _timed_by(VideoContent(video=video), transcript)
    return described(content, description or transcript.source_list)


def listing_of(link: YouTubeLink, catalogue: Catalogue | None, budget: Budget) -> Listing:
    """Return what the platform says of a video, or only its id when the platform cannot
    be reached.
    """
    try:
        if catalogue is not None:
            return catalogue.listing(link.id, budget)
    except Unavailable:
        pass  # `from_listing` notes that the length had to come from elsewhere.
    return Listing(video=Video(id=link.id, youtube_id=link.id, url=link.url))


def from_listing(
    listing: Listing, captions: CaptionSource | None, budget: Budget, *, can_watch: bool
) -> VideoContent:
    """Gather a YouTube video's content, with its captions where the platform allows it."""
    video = listing.video
    content = VideoContent(video=video, media=watchable(listing))
    transcript, why_not = _fetch_captions(video, captions, budget)
    if transcript is not None:
        content = _timed_by(content, transcript)
    elif listing.unlisted:
        raise BadInput(
            f"{why_not} An unlisted video cannot be watched by a model: give its caption file.",
            code="no_transcript",
        )
    elif can_watch:
        content = content.but(notes=(why_not,))
    else:
        raise BadInput(
            f"{why_not} This engine reads transcripts only: give it the video's caption file, "
            "or set GEMINI_API_KEY.",
            code="no_transcript",
        )
    if video.duration is None:
        note = _LENGTH_FROM["captions" if transcript else "model"]
        content = content.but(notes=(*content.notes, note))
    return described(content, listing.description)


def watchable(listing: Listing) -> Media | None:
    """Return the video as media for an engine, or None if it is unlisted.

    Gemini fetches only public videos from YouTube.
    """
    return None if listing.unlisted else Media(url=listing.video.url)


def described(content: VideoContent, description: str) -> VideoContent:
    segments = content.transcript.segments if content.transcript else ()
    headings = [(each.start, each.written.heading) for each in segments if each.written]
    own = tuple(Chapter(start=start, title=title) for start, title in headings if title)
    video = content.video.but(chapters=own or chapters(description, content.video.duration))
    return content.but(video=video, description=description)


def said_on(occasion: Occasion, content: VideoContent) -> VideoContent:
    """Apply the date and language that the user gave to a video's content, in place of its own."""
    transcript = content.transcript
    if transcript and occasion.language:
        transcript = transcript.but(language=occasion.language)
    return content.but(video=occasion.applied_to(content.video), transcript=transcript)


def refuse_if_too_long(duration: float) -> None:
    if duration > MAX_VIDEO_SECONDS:
        raise BadInput(
            f"The video lasts {clock(duration)}; the limit is {MAX_VIDEO_SECONDS // HOUR} hours.",
            code="too_long",
        )


def _fetch_captions(
    video: Video, captions: CaptionSource | None, budget: Budget
) -> tuple[Transcript | None, str]:
    if captions is None or video.youtube_id is None:
        return None, message("captions.not_fetched", "Captions were not fetched.")
    try:
        return captions.captions(video.youtube_id, video.language, budget), message(
            "captions.none", "The video has no captions."
        )
    except (Unavailable, NotConfigured) as error:
        return None, str(error)


def _timed_by(content: VideoContent, transcript: Transcript) -> VideoContent:
    video = content.video.but(language=content.video.language or transcript.language)
    if video.duration is None:
        source = "estimated" if transcript.timing == "estimated" else "captions"
        video = video.but(duration=max(transcript.duration, 1.0), duration_source=source)
    duration = video.duration or 0.0
    refuse_if_too_long(duration)
    # Captions can run on past the end of a video that was trimmed after they were written.
    kept = transcript.between(0, duration)
    return content.but(video=video, transcript=kept, notes=(*content.notes, *transcript.warnings))
