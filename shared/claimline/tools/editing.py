"""Ruling on a private report, for the Python API and the command line."""

import re
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from pydantic import TypeAdapter, ValidationError

from claimline.errors import BadInput
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.rulings.ruling import EditorRuling
from claimline.pipeline.editing.deciding import Reason, RulingRequest
from claimline.pipeline.inputs import clean_title

_FILE_AND_LINE = re.compile(r"(.*):([0-9]{1,9}):?")
_ID_CHARS = 4


def request_for(
    action: str,
    reason: str | None,
    fields: dict[str, Any],
    seconds_of: Callable[[float | str], float],
) -> RulingRequest:
    given: dict[str, Any] = fields | {"action": str(action).replace("-", "_"), "reason": reason}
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


def _refuse_another_file(report: Report, file: str, line: str) -> None:
    """Refuse a line of another draft or version, where that number is some other claim's."""
    named, title = PureWindowsPath(file), report.video.title
    if named.suffix and title and clean_title(named.stem).lower() != clean_title(title).lower():
        raise BadInput(
            f"This report is of “{title}”, not of {named.name}. If you mean its own line {line}, "
            f"write line:{line}.",
            code="another_file",
        )


def passage_named(
    report: Report, name: Passage | str | float, seconds_of: Callable[[float | str], float]
) -> Passage:
    """Find a passage by its id, or by a time as reports print it, to the second."""
    wanted = name.id if isinstance(name, Passage) else name
    if found := next((passage for passage in report.passages if passage.id == wanted), None):
        return found
    written, passages = str(wanted).strip(), report.passages
    try:
        matches = _at_time(report, seconds_of(wanted))
    except BadInput:
        if line := _FILE_AND_LINE.fullmatch(written):
            _refuse_another_file(report, line[1], line[2])
            matches = [p for p in passages if p.line == int(line[2])]
            matches = [p for p in matches if p.checkable] or matches
        else:
            matches = [
                p for p in passages if len(written) >= _ID_CHARS and p.id.startswith(written)
            ]
    if matches is None:
        raise BadInput(
            "A draft's times are estimates, and shift between its versions. Name the passage by "
            "its id, or as file:line.",
            code="estimated_time",
        )
    if len(matches) > 1:
        choices = "; ".join(f"{p.id} ({(p.claim or p.quote)[:40]})" for p in matches)
        raise BadInput(f"Several passages are at {written[-40:]}. Give an id: {choices}.")
    if not matches:
        raise BadInput(f"No passage is at {written[-40:]!r}. Give its id, file:line or time.")
    return matches[0]


def _at_time(report: Report, at: float) -> list[Passage] | None:
    """Find the passages at a given second, or return None if the report's times are
    only estimates.
    """
    if report.observed.timing == "estimated" or any(each.line for each in report.passages):
        return None
    starting = [passage for passage in report.passages if int(passage.start) == at]
    return starting or [each for each in report.passages if each.start <= at < each.end]


def ruling_named(report: Report, id: str | None) -> EditorRuling:
    """Find the ruling with this id, or with no id, the latest that stands."""
    standing = [ruling for ruling in report.rulings if not ruling.undone]
    found = [ruling for ruling in report.rulings if ruling.id == id] if id else standing
    if not found:
        has = f"Those that stand: {', '.join(r.id for r in standing)}." if standing else ""
        raise BadInput(f"This report has no such ruling to undo. {has}".strip())
    return found[-1]
