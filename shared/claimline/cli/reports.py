"""The files that commands read and write."""

import json
from pathlib import Path

from pydantic import ValidationError

from claimline.errors import BadInput
from claimline.files import read_head, read_text, write_whole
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


def check_writable(path: Path, *inputs: Path | None) -> None:
    """Before the work, not after it."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder; give a file name.")
    if not path.parent.is_dir():
        raise BadInput(f"{path} cannot be written: there is no folder {path.parent}.")
    if any(given and given.resolve() == path.resolve() for given in inputs):
        raise BadInput(f"{path} is an input; writing there would destroy it.")


def write_output(path: Path, data: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
            path.write_bytes(data)
        else:
            write_whole(path.resolve(), [data])
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def is_a_zip(path: Path) -> bool:
    """False for a pipe, which can be read only once."""
    return path.is_file() and read_head(path, 2) == b"PK"
