"""Ruling on a private report, for the Python API and the command line."""

from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError

from claimline.errors import BadInput
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.rulings.ruling import EditorRuling
from claimline.method.text import clock
from claimline.pipeline.editing.deciding import Reason, RulingRequest


def request_for(
    action: str, reason: str, fields: dict[str, Any], seconds_of: Callable[[float | str], float]
) -> RulingRequest:
    given = fields | {"action": str(action).replace("-", "_"), "reason": reason}
    times = {name: given[name] for name in ("start", "end") if given.get(name) is not None}
    given |= {name: seconds_of(time) for name, time in times.items()}
    if unknown := sorted(given.keys() - RulingRequest.model_fields.keys()):
        raise BadInput(f"A ruling has no `{unknown[0]}`.")
    try:
        return RulingRequest.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{first['loc'][0]}: {first['msg']}.") from None


def checked_reason(reason: str) -> str:
    try:
        return TypeAdapter(Reason).validate_python(reason)
    except ValidationError as error:
        raise BadInput(f"reason: {error.errors()[0]['msg']}.") from None


def passage_named(
    report: Report, name: Passage | str | float, seconds_of: Callable[[float | str], float]
) -> Passage:
    """By its id, or by a time as reports print it, to the second."""
    wanted = name.id if isinstance(name, Passage) else name
    if found := next((passage for passage in report.passages if passage.id == wanted), None):
        return found
    try:
        at = seconds_of(wanted)
    except BadInput:
        raise BadInput(f"There is no passage {str(wanted)[:40]!r}. Give its id or time.") from None
    starting = [passage for passage in report.passages if int(passage.start) == at]
    matches = starting or [p for p in report.passages if p.start <= at < p.end]
    if len(matches) > 1:
        choices = "; ".join(f"{p.id} ({(p.claim or p.quote)[:40]})" for p in matches)
        raise BadInput(f"Several passages are at {clock(at)}. Give an id: {choices}.")
    if not matches:
        raise BadInput(f"No passage is at {str(wanted)[:40]}.")
    return matches[0]


def ruling_named(report: Report, id: str | None) -> EditorRuling:
    """With no id, the latest that stands."""
    standing = [ruling for ruling in report.rulings if not ruling.undone]
    found = [ruling for ruling in report.rulings if ruling.id == id] if id else standing
    if not found:
        has = f"Those that stand: {', '.join(r.id for r in standing)}." if standing else ""
        raise BadInput(f"This report has no such ruling to undo. {has}".strip())
    return found[-1]
