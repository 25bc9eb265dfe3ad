"""What a model is sent: our instructions from `prompts/`, and everything else as one JSON value."""

import json
import re
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from claimline.engines.chat import estimates, schemas
from claimline.engines.chat.model import Ask, Clip, Tokens
from claimline.method import constants
from claimline.method.report.report import Video
from claimline.method.text import clock
from claimline.ports.engine import JudgeRequest, NumberedDocument, Window
from claimline.ports.evidence import Query

_MAX_DESCRIPTION_CHARS = 5000
_FOR_THE_JUDGE = ("title", "channel", "published", "language")
# Local servers turn `<|im_end|>`, `</s>` and `[INST]` into control tokens wherever they stand.
# Neither opening occurs in JSON outside a string, so each can be written as an escape.
_UNSAFE = re.compile(r"<(?![\s\d=])|\[(?=/?[A-Z_]{3,30}\])|[\ud800-\udfff]")


def first_pass(window: Window, assumed_seconds: float) -> Ask:
    """Build the prompt that cuts a window into passages.

    `assumed_seconds` stands in for an unknown length, in the estimate of cost only.
    """
    clip = _clip(window)
    schema = schemas.first_pass(hears=clip is not None, sees=bool(clip and clip.has_picture))
    prompts = ("first_pass", "statements", "passages", *(("watching",) if clip else ()))
    material = {
        "task": "first_pass",
        "video": _video(window.video),
        "description": window.description[:_MAX_DESCRIPTION_CHARS],
        "chapters": [[clock(chapter.start), chapter.title] for chapter in window.video.chapters],
        "earlier_claims": window.earlier_claims,
    }
    return _about_window(window, prompts, material, schema, assumed_seconds)


def moment(window: Window) -> Ask:
    material = {"task": "moment", "video": _video(window.video)}
    seconds = constants.MOMENT_BEFORE + constants.MOMENT_AFTER
    return _about_window(window, ("moment", "statements"), material, schemas.MOMENT, seconds)


def judge(case: JudgeRequest) -> Ask:
    """Build the prompt that judges a claim's documents.

    What is the same for every claim of a video comes first, so that a provider can cache it.
    """
    instructions, video = (
        _instructions("judge", *(("series",) if case.series else ()), "material"),
        _video(case.video) if case.video else {},
    )
    material = _as_data(
        {
            "task": "judge",
            "as_of": case.as_of,
            "video": {name: video[name] for name in _FOR_THE_JUDGE if name in video},
            "documents": [_document(exhibit) for exhibit in case.exhibits],
            "series": [_given(option.model_dump()) for option in case.series],
            "speaker": case.speaker,
            "context": case.context,
            "words_spoken": case.quote != case.claim and case.quote,
            "claim": case.claim,
        }
    )
    sent = estimates.of_text(instructions + material)
    expected = Tokens(sent, estimates.of_findings(len(case.exhibits)))
    schema = schemas.JUDGE_AND_CHOOSE if case.series else schemas.JUDGE
    return Ask(instructions, material, schema, expected)


def _document(exhibit: NumberedDocument) -> dict[str, Any]:
    excerpts = [f"{each}\n{schemas.GAP}" for each in exhibit.excerpts[:-1]]
    named = exhibit.model_dump(include={"number", "publisher", "title"})
    known = _given({"date": exhibit.date, "fact_checker": exhibit.fact_checker})
    return named | known | {"excerpts": [*excerpts, *exhibit.excerpts[-1:]]}


def search(query: Query) -> tuple[str, str]:
    """Return the instructions and material of a grounded search."""
    wanted = "title" if query.title else "query"
    material = {"task": "search", wanted: query.text, "language": query.language}
    return _instructions("search"), _as_data(material)


def _as_data(fields: dict[str, Any]) -> str:
    """Write the material as JSON, so that no text can end its own string and pose as another field,
    or as us.
    """
    text = json.dumps(_given(fields), ensure_ascii=False, separators=(",", ":"))
    return _UNSAFE.sub(lambda found: f"\\u{ord(found.group()):04x}", text)


def _about_window(
    window: Window,
    prompts: tuple[str, ...],
    material: dict[str, Any],
    schema: schemas.Schema,
    assumed_seconds: float,
) -> Ask:
    end = window.end if window.end is not None else window.video.duration
    segments = window.transcript.segments if window.transcript else ()
    instructions = _instructions(*prompts, "material")
    text = _as_data(
        material
        | {
            "transcript": [
                [clock(segment.start), segment.text, *filter(None, [segment.speaker])]
                for segment in segments
            ],
            "stretch": {
                "from": clock(window.start),
                "to": "the end" if end is None else clock(end),
            },
            "fault_in_last_attempt": window.feedback,
        }
    )
    seconds = assumed_seconds if end is None else max(0.0, end - window.start)
    sent = estimates.of_text(instructions + text)
    if clip := _clip(window):
        # Only a video file is known to be clipped in sound as well as in picture.
        clipped = clip.has_picture and clip.media.path is not None
        heard = seconds if clipped else window.video.duration or window.start + seconds
        sent += estimates.of_media(heard, seconds if clip.has_picture else 0)
    return Ask(instructions, text, schema, Tokens(sent, estimates.of_passages(seconds)), clip)


def _clip(window: Window) -> Clip | None:
    if window.media is None:
        return None
    duration = window.video.duration
    to_the_end = window.end is None or (duration is not None and window.end >= duration)
    return Clip(window.media, window.start or None, None if to_the_end else window.end)


def _video(video: Video) -> dict[str, Any]:
    return _given(
        {
            "title": video.title,
            "channel": video.channel,
            "url": video.url,
            "published": video.published,
            "said_on": video.as_of,
            "language": video.language,
            "length": clock(video.duration) if video.duration else None,
        }
    )


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


@cache
def _instructions(*names: str) -> str:
    folder = files(__package__) / "prompts"
    text = "\n".join((folder / f"{name}.md").read_text("utf-8") for name in names)
    return Template(text).substitute(
        vars(constants),
        MAX_MINUTES_PER_PASSAGE=constants.MAX_SECONDS_PER_PASSAGE // constants.MINUTE,
        MORE_QUOTATIONS=constants.MAX_QUOTATIONS - 1,
        SECONDS_PER_FRAME=round(1 / constants.FRAMES_PER_SECOND),
    )
