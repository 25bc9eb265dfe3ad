"""A table for a spreadsheet: a row for each source, and one for each passage without any."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.passage import Passage
from claimline.method.report.source import Nearest, Source
from claimline.method.views.teen import TeenPassage, TeenReport
from claimline.render._outside import nearest_link, one_line, source_link, timestamp, web_link
from claimline.render.locales import t, told
from claimline.render.words import DIFFERS, View, earlier_check, publisher, resolved, whereabouts

_PASSAGE_COLUMNS = (
    "start end kind quote claim repeat_of colour grey_reason verdict confidence label explanation"
).split()
_SOURCE_COLUMNS = "stance publisher tier title date origin state counted disputed note".split()
_RECEIPT_COLUMNS = ["receipt", "link", "retrieved_at", "sha256"]
# After the released columns, which keep their places.
_LATER_COLUMNS = ["language", "file", "page", "resolved", "nearest_not_judged"]
_LATER_COLUMNS += [
    "speaker",
    "checked_before",
    "corrected",
    "withdrawn",
    "line",
    "shown",
    "remarks",
    "context",
    "trusted",
    "signed_off",
]
_TEEN_COLUMNS = ["question", "phrase"]
# Where the list separator is a semicolon, as in French, a cell also starts after each of those.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?="*[=+\-@＝＋－＠])""")
# Without it, Excel reads UTF-8 as the local code page.
_BYTE_ORDER_MARK = "\ufeff"


def table(view: View) -> str:
    columns = ["passage_id", "time", *_PASSAGE_COLUMNS]
    columns += _TEEN_COLUMNS if isinstance(view, TeenReport) else []
    rows = [
        _passage_cells(passage) | cells
        for passage in view.passages
        for cells in [_source_cells(source) for source in passage.sources] or [{}]
    ]
    columns += [*_SOURCE_COLUMNS, *_RECEIPT_COLUMNS, *_LATER_COLUMNS]
    return written(columns, [*rows, *map(_source_cells, view.unplaced_sources)])


def written(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    for row in rows:
        writer.writerow({column: _cell(value) for column, value in row.items()})
    return _BYTE_ORDER_MARK + text.getvalue()


def _passage_cells(passage: Passage) -> dict[str, object]:
    cells: dict[str, object] = {name: getattr(passage, name) for name in _PASSAGE_COLUMNS}
    # With its hours, or a spreadsheet would read 4:05 as five past four.
    cells |= {"passage_id": passage.id, "time": timestamp(passage.start).partition(".")[0]}
    # In one cell, so that no count of rows takes a nearest sentence for a source.
    cells["nearest_not_judged"] = " | ".join(map(_nearest, passage.nearest))
    cells |= {"resolved": resolved(passage), "explanation": told(passage.explanation)}
    cells |= {"speaker": passage.speaker, "line": passage.line, "shown": passage.shown}
    cells["signed_off"] = passage.signed_off and passage.signed_off.reason
    cells["context"] = " | ".join(passage.context.splitlines())
    cells["remarks"] = " | ".join(map(told, passage.remarks))
    cells["checked_before"] = " | ".join(map(_earlier_check, passage.checked_before))
    cells["corrected"] = " | ".join(
        f"{c.at.date()}: {told(c.wording)}" for c in passage.corrections
    )
    if not passage.checkable:
        cells |= {"verdict": None, "label": None}
    if isinstance(passage, TeenPassage):
        cells |= {"question": told(passage.question.text), "phrase": told(passage.phrase.text)}
    return cells


def _earlier_check(check: EarlierCheck) -> str:
    parts = [earlier_check(check), f"[{t(DIFFERS)}]" if check.differs else "", web_link(check.url)]
    return " ".join(filter(None, parts))


def _nearest(nearest: Nearest) -> str:
    place = [publisher(nearest), *whereabouts(nearest, nearest.language), nearest_link(nearest)]
    return f"“{nearest.quote}” ({', '.join(filter(None, place))})"


def _source_cells(source: Source) -> dict[str, object]:
    cells: dict[str, object] = {name: getattr(source, name) for name in _SOURCE_COLUMNS}
    if receipt := source.receipt:
        retrieved = receipt.retrieved_at.isoformat(timespec="seconds")
        cells |= {"receipt": receipt.whole, "retrieved_at": retrieved, "sha256": receipt.sha256}
        cells |= {"language": receipt.language, "file": receipt.file, "page": receipt.page}
        cells["trusted"] = receipt.trusted
    return cells | {
        "link": source_link(source),
        "note": told(source.note),
        "withdrawn": source.withdrawn,
    }


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return round(value, 3)
    return _FORMULA.sub("'", one_line(value)) if isinstance(value, str) else value
