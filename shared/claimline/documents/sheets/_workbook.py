"""A program that writes a workbook's cells as JSON.

It runs apart, since a small file can name a cell so far away that reading it takes all memory.
"""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

_MEMORY = 2**30
_UNPACKED_BYTES = 120 * 2**20
_BUILT_IN_PERCENT = {"9", "10"}
_PARSER = etree.XMLParser(resolve_entities=False)


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    try:
        found = _sheets(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))
    except (CalamineError, zipfile.BadZipFile, etree.XMLSyntaxError) as error:
        found = "large" if "limit exceeded" in str(error) else "damaged"
    json.dump(found, sys.stdout)


def _sheets(data: bytes, max_rows: int, max_cells: int) -> Any:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive and sum(each.file_size for each in archive.infolist()) > _UNPACKED_BYTES:
        return "large"
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    # Calamine gives none for ODS, where a merged heading is then read as in a CSV file.
    merges = not (archive and "content.xml" in archive.namelist())
    sheets = []
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
        height, width = (each + 1 for each in sheet.end or (0, 0))
        max_cells -= height * width
        if height > max_rows or max_cells < 0:
            return "large"
        rows = [list(map(_value, row)) for row in sheet.to_python(skip_empty_area=False)]
        with suppress(KeyError, IndexError, StopIteration):
            for y, x in _percent_cells(archive, about.name) if archive else ():
                if isinstance(share := rows[y][x], float):
                    rows[y][x] = f"{100 * share:.9f}%"
        for (top, left), (bottom, right) in (merges and sheet.merged_cell_ranges) or ():
            for row in rows[top : bottom + 1] if left < width else ():
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
        sheets.append((about.name, rows))
    return sheets


def _value(cell: object) -> str | float:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    return cell.isoformat()[:10] if isinstance(cell, date) else " ".join(str(cell).split())


def _percent_cells(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    """Yield the places that an .xlsx shows as percentages. Calamine gives no formats."""

    def part(name: str) -> Any:
        return etree.fromstring(archive.read(name), _PARSER)

    styles = part("xl/styles.xml")
    formats = _BUILT_IN_PERCENT | {
        each.get("numFmtId")
        for each in styles.iter("{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", each.get("formatCode", ""))
    }
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    if not (percent := {str(at) for at, each in used if each.get("numFmtId") in formats}):
        return
    entry = next(
        each for each in part("xl/workbook.xml").iter("{*}sheet") if each.get("name") == sheet
    )
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(
        each.get("Target") for each in part("xl/_rels/workbook.xml.rels") if each.get("Id") == link
    )
    with archive.open(f"xl/{target.removeprefix('/xl/')}") as file:
        for _, cell in etree.iterparse(file, tag="{*}c", resolve_entities=False):
            if cell.get("s") in percent and (
                at := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
            ):
                letters = enumerate(reversed(at[1]))
                yield int(at[2]) - 1, sum((ord(c) - 64) * 26**n for n, c in letters) - 1
            cell.clear()


if __name__ == "__main__":
    main()
