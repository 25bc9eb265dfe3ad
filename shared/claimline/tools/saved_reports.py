"""Reading a report that someone saved, alone or in a proof. Anyone may have written it."""

import json

from pydantic import ValidationError

from claimline.errors import BadInput
from claimline.method.constants import REPORT_SCHEMA
from claimline.method.report.report import Report

# A checked claim takes about 500. Bytes are no measure, since `{},` takes thirty times its size.
_MAX_VALUES = 4_000_000


def refuse_too_many_values(text: str, name: str) -> None:
    if sum(map(text.count, ",{[")) > _MAX_VALUES:
        raise BadInput(f"{name} is over the limit of {_MAX_VALUES:,} values.", code="too_large")


def read_report(text: str, name: str) -> Report:
    refuse_too_many_values(text, name)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not JSON ({error}). Make one with `check --json`.") from None
    schema = data.get("schema") if isinstance(data, dict) else None
    if not isinstance(schema, int):
        raise BadInput(f"{name} is not a report: it has no `schema`. Make one with `check --json`.")
    if schema > REPORT_SCHEMA:
        raise BadInput(f"{name} has schema {schema}, from a newer Claimline. Upgrade to read it.")
    if "score" not in data and "passages" in data:
        raise BadInput(f"{name} has no score, so it is a teen view. Give the full report.")
    try:
        return Report.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise BadInput(f"{name} is not a valid report: {where}: {first['msg']}.") from None
