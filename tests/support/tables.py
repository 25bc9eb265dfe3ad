"""A check against a folder of tables, with no model: series are chosen by their words."""

import zipfile
from xml.sax.saxutils import escape

from claimline.evidence.library import Library
from claimline.evidence.publishers import Publishers
from claimline.pipeline.moments.claim_check import AskedClaim, check_claim
from claimline.pipeline.second_pass.own_documents import with_own_documents
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from tests.support.fakes import MemoryBlobs, ScriptedEngine
from tests.support.samples.records import NOW

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def silent_judge():
    engine = ScriptedEngine(judge=lambda case: [])
    engine.info = engine.info.but(small_judge=True)
    return engine


class Shelf:
    def __init__(self, folder, files=(), *, index=None, engine=None, trusted=True):
        folder.mkdir(exist_ok=True)
        for name, content in dict(files).items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        self.policy, self.blobs = Publishers.read("", "publishers.toml"), MemoryBlobs()
        index = index or folder.with_name(f"{folder.name}-index")
        self.library = Library(folder, index, self.policy, None, trusted=trusted)
        reading = Reading(
            self.policy, lambda: NOW, None, self.library.document, tables=self.library
        )
        self.public = Verifier(engine or silent_judge(), [self.library], reading, self.blobs)
        self.verifier = with_own_documents(self.public)

    def card(self, claim, as_of="2026-03-01", language="en", **more):
        asked = AskedClaim(claim=claim, as_of=as_of, language=language, **more)
        return check_claim(asked, self.verifier, Budget())

    def colour(self, claim, *arguments, **more):
        """Return the colour, or `close` for a close call."""
        card = self.card(claim, *arguments, **more)
        return "close" if card.grey_reason == "close_call" else card.colour


def json_stat(title, values, status=None):
    labels = {
        "age": ["Total", "Less than 25 years"],
        "unit": ["Percentage of population in the labour force", "Percentage of total population"],
        "geo": ["France"],
        "time": ["2019", "2020"],
    }
    return {
        "class": "dataset",
        "label": title,
        "updated": "2026-02-05T23:00:00+0100",
        "id": list(labels),
        "size": [len(each) for each in labels.values()],
        "dimension": {
            name: {
                "category": {
                    "index": {v: n for n, v in enumerate(each)},
                    "label": {v: v for v in each},
                }
            }
            for name, each in labels.items()
        },
        "value": values,
        "status": status or {},
    }


def xlsx(path, rows, *, merged=(), percent=(), far=None):
    """Write a workbook. `percent` are the cells shown as percentages, and `far` is one more."""

    def cell(place, value):
        if isinstance(value, str):
            return (
                f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
            )
        return f'<c r="{place}" s="{int(place in percent)}"><v>{value}</v></c>'

    data = "".join(
        f'<row r="{y}">{"".join(cell(f"{chr(65 + x)}{y}", v) for x, v in enumerate(row))}</row>'
        for y, row in enumerate(rows, start=1)
    ) + (f"<row>{cell(far, 1)}</row>" if far else "")
    spans = "".join(f'<mergeCell ref="{each}"/>' for each in merged)
    link = '<Relationships><Relationship Id="r1" Type="{}/{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format(_LINKS, "officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(_LINKS, "worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><sheets>'
        '<sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/styles.xml": f'<styleSheet xmlns="{_MAIN}"><cellXfs><xf numFmtId="0"/>'
        '<xf numFmtId="10"/></cellXfs></styleSheet>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{_MAIN}"><sheetData>{data}</sheetData>'
        f"<mergeCells>{spans}</mergeCells></worksheet>",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


def ods(path, rows):
    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="{kind}">{text}</table:table-cell>'

    data = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "META-INF/manifest.xml",
            "<manifest:manifest xmlns:manifest='urn:m'></manifest:manifest>",
        )
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{data}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
