"""The files that commands read."""

import json
from pathlib import Path

from pydantic import ValidationError

from claimline.errors import BadInput
from claimline.files import read_head, read_text
from claimline.method.constants import MB, REPORT_SCHEMA
from claimline.method.report import Report

_MAX_REPORT_BYTES = 200 * MB


def load_report(path: Path) -> Report:
    try:
        data = json.loads(read_text(path, _MAX_REPORT_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON ({error}). Make one with `check --json`.") from None
    schema = data.get("schema") if isinstance(data, dict) else None
    if not isinstance(schema, int):
        raise BadInput(f"{path} is not a report: it has no `schema`. Make one with `check --json`.")
    if schema > REPORT_SCHEMA:
        raise BadInput(f"{path} has schema {schema}, from a newer Claimline. Upgrade to read it.")
    if "score" not in data and "passages" in data:
        raise BadInput(f"{path} has no score, so it is a teen view. Give the full report.")
    try:
        return Report.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise BadInput(f"{path} is not a valid report: {where}: {first['msg']}.") from None


def read_description(path: Path | None) -> str | None:
    return None if path is None else read_text(path, MB)


def is_a_zip(path: Path) -> bool:
    """False for a pipe, which can be read only once."""
    return path.is_file() and read_head(path, 2) == b"PK"
