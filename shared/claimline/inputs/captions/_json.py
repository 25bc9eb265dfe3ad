"""YouTube's json3, and what the Whisper programs and `claimline transcript` write."""

import json
import re
from typing import Any

from claimline.errors import BadInput
from claimline.inputs.captions import _transcribers
from claimline.inputs.captions._words import as_sentences
from claimline.inputs.cues import (
    MAX_NAME,
    Broken,
    Cue,
    Skipped,
    Track,
    damaged,
    ended_by_the_next,
    stated_time,
)
from claimline.inputs.markup import tidy
from claimline.method.messages import message

# `[Music]` and `[00:05]` open transcripts, not arrays.
_OPENING = re.compile(
    r"""\{\s*(?:["'}]|$)|\[\s*(?:\[(?!\s*[^\W\d])|[{"\]]|-?[\d.]+\s*(?:,|\]\s*$)|$)"""
)


def recognises(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def read(text: str, skipped: Skipped) -> Track:
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise damaged(f"its JSON cannot be read at line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise damaged("its JSON cannot be read") from None
    if track := _transcribers.read(document, skipped):
        return track
    match document:
        case {"events": list(events)}:
            return _json3(events, skipped)
        case (
            {"speakers": [{"text": _}, *_] as listed}
            | {"segments": list(listed)}
            | {"transcription": list(listed)}
            | {"chunks": list(listed)}
            | {"words": list(listed)}
        ):
            # whisper.cpp keeps the language under `result`.
            about = document["result"] if isinstance(document.get("result"), dict) else document
            language = about.get("language")
            cues = _listed(listed, skipped)
            cues = as_sentences(cues) if listed is document.get("words") else cues
            return Track(cues, language if isinstance(language, str) else None)
        case [{"text": _, "start": _} | {"text": _, "timestamp": _}, *_]:
            return Track(ended_by_the_next(_listed(document, skipped)))
        case {"text": str(words)}:
            from claimline.inputs import drafts

            return drafts.spoken(words)
    raise BadInput("is JSON, but not captions.", code="not_captions")


def _json3(events: list[Any], skipped: Skipped) -> Track:
    cues, automatic = [], False
    for number, event in enumerate(events, 1):
        where = message("cue.event", "event {n}", n=number)
        pieces = event.get("segs", []) if isinstance(event, dict) else None
        with skipped:
            if not isinstance(pieces, list) or not all(map(_is_piece, pieces)):
                raise Broken(message("cue.no_words", "{where} has no readable words", where=where))
            if words := tidy("".join(piece.get("utf8", "") for piece in pieces)):
                start = stated_time(event.get("tStartMs"), where) / 1000
                length = stated_time(event.get("dDurationMs", 0), where) / 1000
                cues.append(Cue(start, start + length, (words,)))
                automatic = automatic or any("acAsrConf" in piece for piece in pieces)
    return Track(ended_by_the_next(cues), automatic=automatic)


def _is_piece(piece: object) -> bool:
    return isinstance(piece, dict) and isinstance(piece.get("utf8", ""), str)


def _listed(segments: list[Any], skipped: Skipped) -> list[Cue]:
    cues = []
    for number, segment in enumerate(segments, 1):
        with skipped:
            cues.append(_cue(segment, message("cue.segment", "segment {n}", n=number)))
    return cues


def _cue(segment: Any, where: str) -> Cue:
    words = segment.get("text", segment.get("word")) if isinstance(segment, dict) else None
    if not isinstance(words, str):
        raise Broken(message("cue.no_words", "{where} has no readable words", where=where))
    match segment:
        case {"offsets": {"from": start, "to": end}}:
            start, end = stated_time(start, where) / 1000, stated_time(end, where) / 1000
        case {"timestamp": [start, end]}:
            # Transformers leaves the last end empty when the sound stops in mid-word.
            start, end = stated_time(start, where), stated_time(end or start, where)
        case _:
            start = stated_time(segment.get("start"), where)
            length = stated_time(segment.get("duration", 0), where)
            end = stated_time(segment.get("end", start + length), where)
    name = segment.get("speaker", segment.get("speaker_id"))
    speaker = tidy(name[:MAX_NAME]) if isinstance(name, str) else ""
    return Cue(start, end, (tidy(words),), speaker=speaker or None, raw=words)
