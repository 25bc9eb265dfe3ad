"""The shapes that a model is asked to answer in.

They use only what Gemini and llama.cpp can both enforce, and set no bounds, which Gemini refuses
as "too many states". A model writes the fields in this order, so evidence comes before rulings.
"""

from typing import Any, get_args

from claimline.method.report.passage import Kind
from claimline.method.report.report import SignalKind
from claimline.method.report.source import Stance

Schema = dict[str, Any]

ALL_SIGNALS: tuple[SignalKind, ...] = get_args(SignalKind)
TEXT_SIGNALS: tuple[SignalKind, ...] = ("emotional_language", "framing", "missing_context")
NONE = "none"
GAP = "[…]"
"""Stands between two excerpts, for the text that was left out."""

_TEXT: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean"}
# A model that is asked for seconds writes 4:02 as 402.
_TIME: Schema = {"type": "string", "description": "M:SS or H:MM:SS from the start of the video"}


def _record(**fields: Schema) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _one_of(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


_PROPOSAL = _record(
    publisher=_TEXT,
    title=_TEXT,
    note=_TEXT,
    stance=_one_of(*get_args(Stance)),
    named_by_speaker=_FLAG,
    url=_TEXT,
)
_HARM = _record(
    kind=_one_of("physical", "financial", "psychological"),
    severity=_one_of("low", "medium", "high"),
)
_STATEMENT = {
    "start": _TIME,
    "end": _TIME,
    "quote": _TEXT,
    "speaker": _TEXT,
    "summary": _TEXT,
    "kind": _one_of(*get_args(Kind)),
    "rebuttal": _FLAG,
    "claim": _TEXT,
    "event_date": _TEXT,
    "queries": _list(_TEXT),
}

MOMENT = _record(claims=_list(_record(**_STATEMENT)))

JUDGE = _record(
    findings=_list(
        _record(
            number={"type": "integer"},
            excluded=_one_of(NONE, "echo_of_speaker", "reaction_to_video", "personal_testimony"),
            quote=_TEXT,
            also=_list(_TEXT),
            stance=_one_of(NONE, *get_args(Stance)),
            note=_TEXT,
            live_debate=_FLAG,
        )
    )
)
JUDGE_AND_CHOOSE = _record(series=_list({"type": "integer"}), **JUDGE["properties"])


def first_pass(*, hears: bool, sees: bool) -> Schema:
    perceptible = ALL_SIGNALS if hears else TEXT_SIGNALS
    signal = _record(
        kind=_one_of(*(kind for kind in perceptible if sees or kind != "music_against_picture")),
        start=_TIME,
        spoken=_FLAG,
        excerpt=_TEXT,
        note=_TEXT,
    )
    passage = _record(
        **_STATEMENT,
        strength=_one_of("hedged", "plain", "emphatic"),
        specific=_FLAG,
        harm={"anyOf": [_HARM, {"type": "null"}]},
        proposals=_list(_PROPOSAL),
        # Inside the passage, so that a reply that is cut off keeps the signals of what it covers.
        signals=_list(signal),
    )
    fields = {"language": _TEXT}
    if hears:
        fields["duration"] = _TIME
    fields["passages"] = _list(passage)
    if sees:
        fields["scenes"] = _list(_record(description=_TEXT, start=_TIME, end=_TIME))
    return _record(**fields)
