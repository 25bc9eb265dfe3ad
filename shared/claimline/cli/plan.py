"""`claimline plan`: what would be analysed and what it would cost. Calls no model."""

import math
from typing import Annotated, Any

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    EngineName,
    Library,
    Offline,
    out,
    plain,
    print_json,
)
from claimline.cli.inputs import (
    DescriptionFile,
    Input,
    InputText,
    MediaAddress,
    MediaFile,
    YouTubeVideo,
    opened,
    read_description,
)
from claimline.errors import BadInput, NotConfigured
from claimline.method.constants import SECONDS_PER_CREDIT
from claimline.method.report import Video
from claimline.method.text import clock
from claimline.pipeline.content import VideoContent, described, refuse_if_too_long
from claimline.pipeline.first_pass import watches
from claimline.pipeline.leads import may_read
from claimline.ports.engine import Media
from claimline.video.descriptions import listed_links
from claimline.wiring.components import Components
from claimline.wiring.video import media_lab


def plan(
    text: InputText,
    description: DescriptionFile = None,
    duration: Annotated[
        float | None, typer.Option("--duration", metavar="S", help="The length, in seconds.")
    ] = None,
    library: Library = None,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Show what a check would analyse, and its likely cost. Calls no model."""
    if duration is not None and not duration > 0:
        raise BadInput("--duration must be a number of seconds above zero.")
    refuse_if_too_long(min(duration or 0, 1e9))
    components = Components(data_dir=data_dir, offline=offline, library=library, engine=engine)
    given = read_description(description)
    with opened(text, components) as source:
        subject = _subject(source, duration)
    if duration is not None:
        subject = subject.but(video=subject.video.but(duration=duration, duration_source="user"))
    subject = described(subject, subject.description if given is None else given)
    video, links = subject.video, [link.url for link in listed_links(subject.description)]
    facts = {
        "youtube_id": video.youtube_id,
        "start": source.link.start if isinstance(source, YouTubeVideo) else None,
        "title": video.title,
        "published": video.published,
        "duration": video.duration,
        "duration_source": video.duration and video.duration_source,
        "captions": subject.transcript is not None,
        "chapters": [chapter.model_dump() for chapter in video.chapters],
        "links": links,
        "approved_links": [url for url in links if may_read(url, components.policy)],
        **_cost(subject, components, named=engine is not None),
    }
    if as_json:
        print_json(facts)
    else:
        _show(facts)


def _subject(source: Input, duration: float | None) -> VideoContent:
    """Media is neither downloaded nor listened to."""
    if isinstance(source, YouTubeVideo):
        listing = source.listing
        listing = listing.but(video=listing.video.but(duration=duration or listing.video.duration))
        return source.with_captions(listing, can_watch=True)
    video = Video(id=source.identity, title=source.title, duration_source="media")
    if isinstance(source, MediaFile):
        length = media_lab(source.components.general).probe(source.path).duration
        return VideoContent(video=video.but(duration=length), media=Media(path=source.path))
    if isinstance(source, MediaAddress):
        return VideoContent(video=video, media=Media(url=source.url))
    return source.subject(lambda *_: None)


def _cost(subject: VideoContent, components: Components, *, named: bool) -> dict[str, Any]:
    seconds, notes = subject.video.duration, list(subject.notes)
    name = usd = None
    try:
        name = components.engine.info.name
        if seconds:
            usd = round(
                components.engine.estimate_usd(
                    seconds, watching=watches(subject, components.engine)
                ),
                4,
            )
    except NotConfigured as error:
        if named:
            raise
        notes.append(str(error))
    if not seconds:
        notes = [note for note in notes if "length" not in note]
        notes.append("The length is unknown. For a cost, give --duration or set YOUTUBE_API_KEY.")
    return {
        "engine": name,
        "providers": [provider.name for provider in components.providers],
        "estimated_cost_usd": usd,
        "credits": math.ceil(seconds / SECONDS_PER_CREDIT) if seconds else None,
        "notes": notes,
    }


def _show(facts: dict[str, Any]) -> None:
    usd, length = facts["estimated_cost_usd"], facts["duration"]
    rows = [
        ("Title", facts["title"]),
        ("YouTube id", facts["youtube_id"]),
        ("Published", facts["published"]),
        ("Length", length and f"{clock(length)} (from {facts['duration_source']})"),
        ("Captions", "yes" if facts["captions"] else "no"),
        ("Engine", facts["engine"]),
        ("Searches", ", ".join(facts["providers"]) or "nothing"),
        ("Model cost", None if usd is None else f"about ${usd:.2f}" if usd else "none"),
        *(("Chapter", f"{clock(c['start'])} {c['title']}") for c in facts["chapters"]),
        *(
            ("Link", url if url in facts["approved_links"] else f"{url} (not an approved source)")
            for url in facts["links"]
        ),
        *(("Note", note) for note in facts["notes"]),
    ]
    for name, value in rows:
        if value:
            out.print(plain(f"{name:<11} {value}"), soft_wrap=True)
