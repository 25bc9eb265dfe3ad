"""Turns a model's reply into records. What it said is passed on or left out, never repaired."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pydantic import ValidationError

from claimline.engines.chat import salvage
from claimline.engines.chat.calling import Answer
from claimline.engines.chat.schemas import GAP, NONE
from claimline.errors import BadReply, CutOff
from claimline.inputs.times import seconds_of
from claimline.method.constants import MAX_PROPOSALS, MOMENT_MAX_CLAIMS
from claimline.method.messages import message, table
from claimline.method.model import Model
from claimline.method.report.passage import Proposal, Statement
from claimline.method.report.report import Scene, Signal
from claimline.ports.engine import Finding, JudgeRequest, WindowResult

_Record = TypeVar("_Record", bound=Model)
_Fields = dict[str, Any]

_CLOCK = re.compile(r"[0-9]{1,6}(:[0-5][0-9]){0,2}(\.[0-9]{1,6})?")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}")
_FIXED_VALUES = ("kind", "stance", "strength", "excluded")
_FINDING_FIELDS = ("number", "excluded", "quote", "also", "stance", "note", "live_debate")

_CHOSEN = re.compile(r'(?<!\\)"series"\s*:\s*\[([\d\s,"]*)\]')


def cut(answer: Answer, *, with_scenes: bool = False) -> WindowResult:
    text = salvage.without_thinking(answer.text)
    passages = salvage.answer_items(text, "passages", "start")
    statements = _each(passages.values, _statement)
    if not statements:
        raise _unusable(answer, "passages")
    signals = (item for fields in _objects(passages.values) for item in _list(fields, "signals"))
    language = salvage.value(text, "language")
    notes: list[str] = []
    if lost := passages.damaged + len(passages.values) - len(statements):
        notes.append(
            message(
                "passages_lost",
                "{n} of the model's passages could not be read and went unchecked.",
                n=lost,
            )
        )
    scenes = salvage.items(text, "scenes", "description")
    if with_scenes and answer.hit_limit and not scenes.closed:
        notes.append(
            message(
                "model.ended_early",
                "The model's reply ended early, so some scenes are not described.",
            )
        )
    return WindowResult(
        statements=statements,
        signals=_each(signals, _signal),
        scenes=_each(scenes.values, _scene),
        language=language if isinstance(language, str) and _LANGUAGE.fullmatch(language) else None,
        duration=_seconds(salvage.value(text, "duration")) or None,
        cut_off=not passages.closed,
        notes=tuple(notes),
    )


def claims(answer: Answer) -> tuple[Statement, ...]:
    listed = salvage.answer_items(salvage.without_thinking(answer.text), "claims", "start")
    statements = _each(listed.values, _statement)
    if not statements and not _is_empty_list(listed):
        raise _unusable(answer, "claims")
    return tuple(s for s in statements if s.kind == "fact" and s.claim)[:MOMENT_MAX_CLAIMS]


def findings(answer: Answer, case: JudgeRequest) -> tuple[Finding, ...]:
    listed = salvage.answer_items(salvage.without_thinking(answer.text), "findings", "number")
    found = _each(listed.values, _finding)
    unjudged = {exhibit.number for exhibit in case.exhibits} - {f.number for f in found}
    # The document that the judge never reached may be the one that disagrees.
    stopped_short = unjudged and not listed.closed
    if case.exhibits and (stopped_short or not (found or _is_empty_list(listed))):
        raise _unusable(answer, "findings")
    chosen = _CHOSEN.search(salvage.without_thinking(answer.text)) if case.series else None
    if chosen is None:
        return found
    numbers = tuple(map(int, re.findall("[0-9]{1,3}", chosen[1])))
    return (*found, Finding(number=0, stance=None, series=numbers))


def _is_empty_list(listed: salvage.Items) -> bool:
    return listed.closed and not listed.values and not listed.damaged


_WANTED = table("wanted", {"passages": "passages", "claims": "claims", "findings": "findings"})


def _unusable(answer: Answer, wanted: str) -> BadReply:
    if answer.hit_limit:
        return CutOff(
            message(
                "model.cut_off",
                "The model reached its output limit before it had given its {wanted}. "
                "Try a shorter window or less thinking.",
                wanted=_WANTED[wanted],
            )
        )
    fault = (
        message("model.lacking", "did not hold the {wanted} asked for", wanted=_WANTED[wanted])
        if answer.text.strip()
        else message("model.empty", "was empty")
    )
    return BadReply(
        message(
            "model.unusable",
            "The model's reply {fault}. Try again, or choose another model.",
            fault=fault,
        )
    )


def _statement(fields: _Fields) -> Statement | None:
    proposals = _each(_list(fields, "proposals"), _proposal)[:MAX_PROPOSALS]
    queries = [query for query in _list(fields, "queries") if isinstance(query, str) and query]
    read = _timed(fields) | {"proposals": proposals, "queries": queries}
    return _validated(Statement, read, essential=("claim", "quote"))


def _proposal(fields: _Fields) -> Proposal | None:
    return _validated(Proposal, fields, essential=("stance",))


def _signal(fields: _Fields) -> Signal | None:
    return _validated(Signal, _timed(fields))


def _scene(fields: _Fields) -> Scene | None:
    return _validated(Scene, _timed(fields))


def _finding(fields: _Fields) -> Finding | None:
    if isinstance(fields.get("number"), bool) or "stance" not in fields:
        return None
    nothing = {name: None for name in ("stance", "excluded") if fields.get(name, NONE) == NONE}
    said = {name: fields[name] for name in _FINDING_FIELDS if name in fields}
    finding = _validated(Finding, said | nothing, essential=("excluded", "quote", "also"))
    if finding is None or GAP not in "".join((finding.quote, *finding.also)):
        return finding
    # A quotation across a gap in the excerpts is two, and each must be found.
    parts = (part.strip() for each in (finding.quote, *finding.also) for part in each.split(GAP))
    quote, *also = [part for part in parts if part] or [""]
    return finding.but(quote=quote, also=tuple(also))


def _each(values: Iterable[Any], read: Callable[[_Fields], _Record | None]) -> tuple[_Record, ...]:
    records = (read(fields) for fields in _objects(values))
    return tuple(record for record in records if record is not None)


def _objects(values: Iterable[Any]) -> list[_Fields]:
    return [
        fields
        | {
            name: value.strip().lower()
            for name in _FIXED_VALUES
            if isinstance(value := fields.get(name), str)
        }
        for fields in values
        if isinstance(fields, dict) and _is_storable(fields)
    ]


def _is_storable(fields: _Fields) -> bool:
    """Return whether the fields of a model's reply can be encoded as UTF-8, and so stored.

    JSON can spell half of a surrogate pair, which no store can write.
    """
    try:
        json.dumps(fields, ensure_ascii=False).encode()
    except (UnicodeError, RecursionError):
        return False
    return True


def _list(fields: _Fields, name: str) -> list[Any]:
    value = fields.get(name)
    return value if isinstance(value, list) else []


def _validated(
    record: type[_Record], fields: _Fields, essential: tuple[str, ...] = ()
) -> _Record | None:
    """Validate a record, dropping any optional field that is malformed.

    Returns None if its meaning hangs on one.
    """
    given = {
        name: value
        for name, value in fields.items()
        if value != "" and (value is not None or name == "stance")
    }
    try:
        return record.model_validate(given)
    except ValidationError as error:
        malformed = {problem["loc"][0] for problem in error.errors()}
    if malformed.intersection(essential):
        return None
    try:
        return record.model_validate({n: v for n, v in given.items() if n not in malformed})
    except ValidationError:
        return None


def _timed(fields: _Fields) -> _Fields:
    return fields | {name: _seconds(fields.get(name)) for name in ("start", "end")}


def _seconds(time: Any) -> float | None:
    if isinstance(time, int | float) and not isinstance(time, bool):
        # The comparison also turns away NaN, and integers too large for a float.
        return float(time) if abs(time) < 1e12 else None
    if not isinstance(time, str) or not _CLOCK.fullmatch(time.strip()):
        return None
    return seconds_of(time.strip())
