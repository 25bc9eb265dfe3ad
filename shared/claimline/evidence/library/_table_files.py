"""Turning a library's file of tables, or the tables in a document, into series."""

import re
from collections.abc import Iterable
from dataclasses import replace

from pydantic import ValidationError

from claimline.documents.sheets import Sheet, read_delimited, read_workbook
from claimline.errors import BadInput
from claimline.evidence.library._folder import File
from claimline.evidence.statistics.layout import About, Reading, read_sheet
from claimline.evidence.statistics.packages import Described
from claimline.evidence.statistics.replies import JsonStat, WorldBankReply
from claimline.method.constants import MB
from claimline.method.messages import message
from claimline.system.files import decode, read_bytes, read_head, read_text

MAX_TABLE_BYTES = 50 * MB

_DELIMITED = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_A_REPLY = re.compile(r'\s*\[\s*\{.*"per_page"|\s*\{.*"class"\s*:\s*"dataset"', re.DOTALL)
_HEAD_BYTES = 400
_ROWS_OF_HEADINGS = 20
_UNNAMED_SHEET = re.compile(r"(?:sheet|feuille?|table|tableau|data)? ?\d*|\d.*", re.IGNORECASE)


def is_a_table(file: File) -> bool:
    ending = file.path.suffix.lower()
    if ending != ".json":
        return ending in (*_DELIMITED, *_WORKBOOKS)
    try:
        return bool(_A_REPLY.match(decode(read_head(file.path, _HEAD_BYTES))))
    except BadInput:
        return False


def read_tables(file: File) -> Reading:
    """Read the series in a table's file, or raise `BadInput`."""
    ending, stated = file.path.suffix.lower(), file.described or Described()
    if ending == ".json":
        return _reply(read_text(file.path, MAX_TABLE_BYTES))
    if ending in _DELIMITED:
        sheets = [read_delimited(read_text(file.path, MAX_TABLE_BYTES))]
    else:
        sheets = read_workbook(read_bytes(file.path, MAX_TABLE_BYTES))
    worded = dict(stated.headings)
    for row in (row for sheet in sheets for row in sheet.rows[:_ROWS_OF_HEADINGS] if worded):
        row[:] = [
            worded.get(cell, cell) if isinstance(cell, str) and cell else cell for cell in row
        ]
    title = stated.title or re.sub(r"[-_]+", " ", file.title)
    found = series_in(sheets, About(title, stated.unit, stated.description, bool(stated.title)))
    return replace(found, url=stated.url or found.url)


def series_in(sheets: Iterable[Sheet], about: About) -> Reading:
    whole = Reading()
    for sheet in sheets:
        name = "" if _UNNAMED_SHEET.fullmatch(sheet.name) else sheet.name
        found = read_sheet(sheet, about._replace(sheet=name))
        whole.series += found.series
        whole.url = whole.url or found.url
        which = (
            message("table.named", "The table in “{name}”", name=sheet.name)
            if sheet.name
            else message("table.unnamed", "A table in it")
        )
        whole.not_understood += [
            message("table.unread", "{which} is not read: {why}.", which=which, why=why)
            for why in found.not_understood
        ]
    return whole


def _reply(text: str) -> Reading:
    try:
        if text.lstrip().startswith("["):
            return Reading(WorldBankReply.model_validate_json(text).series())
        return Reading(JsonStat.model_validate_json(text).series())
    except (ValidationError, LookupError, ZeroDivisionError):
        raise BadInput(
            message(
                "table.not_a_reply", "It is not a whole reply of the World Bank, nor JSON-stat."
            )
        ) from None
