"""What a check would analyse, and what it would cost. Calls no model."""

import math

from claimline.errors import BadInput, NotConfigured
from claimline.inputs.descriptions import listed_links
from claimline.inputs.links import YouTubeLink
from claimline.method.constants import SECONDS_PER_CREDIT
from claimline.method.model import Model
from claimline.method.report.report import Chapter
from claimline.pipeline.first_pass.content import described, refuse_if_too_long
from claimline.pipeline.first_pass.cutting import watches
from claimline.pipeline.first_pass.loading import OpenInput
from claimline.pipeline.second_pass.leads import may_read


class Plan(Model):
    youtube_id: str | None
    start: int | None
    title: str
    published: str | None
    duration: float | None
    duration_source: str | None
    captions: bool
    chapters: tuple[Chapter, ...]
    links: list[str]
    approved_links: list[str]
    engine: str | None
    providers: list[str]
    estimated_cost_usd: float | None
    credits: int | None
    notes: list[str]


def plan_for(source: OpenInput, description: str | None, duration: float | None) -> Plan:
    if duration is not None and not (isinstance(duration, int | float) and duration > 0):
        raise BadInput("The duration must be a number of seconds above zero.")
    refuse_if_too_long(min(duration or 0, 1e9))
    parts, content = source.parts, source.preview(duration)
    if duration is not None:
        content = content.but(video=content.video.but(duration=duration, duration_source="user"))
    content = described(content, content.description if description is None else description)
    video, links = content.video, [link.url for link in listed_links(content.description)]
    seconds, notes = video.duration, list(content.notes)
    name = usd = None
    try:
        engine = parts.engine
        name = engine.info.name
        if seconds:
            usd = round(engine.estimate_usd(seconds, watching=watches(content, engine)), 4)
    except NotConfigured as error:
        if parts.engine_name is not None:
            raise
        notes.append(str(error))
    if not seconds:
        notes = [note for note in notes if "length" not in note]
        notes.append("The length is unknown. For a cost, give --duration or set YOUTUBE_API_KEY.")
    return Plan(
        youtube_id=video.youtube_id,
        start=source.input.start if isinstance(source.input, YouTubeLink) else None,
        title=video.title,
        published=video.published,
        duration=seconds,
        duration_source=video.duration_source if seconds else None,
        captions=content.transcript is not None,
        chapters=video.chapters,
        links=links,
        approved_links=[url for url in links if may_read(url, parts.policy)],
        engine=name,
        providers=[provider.name for provider in parts.providers],
        estimated_cost_usd=usd,
        credits=math.ceil(seconds / SECONDS_PER_CREDIT) if seconds else None,
        notes=notes,
    )
